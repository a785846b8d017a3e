#pragma once

#include "ui/controls/inspector.h"
#include "ui/controls/strips.h"

#include <QCheckBox>
#include <QScrollArea>

namespace lab {

/// The right-hand column: the few controls that the scenario is about, and below them any thing's full settings.
class ControlPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit ControlPanel(Session& session);
    Strips& strips() { return strips_; }

private:
    QWidget* buildApplySwitch();
    void refresh();
    void refreshFirstControls();
    void refreshMore();
    void showEvent(QShowEvent* event) override;
    void refreshCue();
    void refreshStripKey();
    void offerSliderMenu(QPoint position);

    Session& session_;
    std::optional<std::vector<Address>> first_;
    std::vector<Selection> things_;
    Selection unfolded_;
    bool cueSpent_ = false;
    bool cued_ = false;

    QWidget* applySwitch_ = nullptr;
    QAbstractButton* wholeRun_ = nullptr;
    QAbstractButton* fromNow_ = nullptr;
    QWidget* front_ = new QWidget;
    QVBoxLayout* firstControls_ = new QVBoxLayout;

    QLabel* stripKey_ = noteLabel(tr("Green: healthy day holds, and harm is contained."));
    QCheckBox* healthy_ = new QCheckBox(tr("Healthy day"));
    QPushButton* restart_ = nullptr;
    QPushButton* more_ = nullptr;
    ComboBox* thing_ = new ComboBox(tr("Whose settings to show"));
    Inspector* inspector_;
    Strips strips_;
};

} // namespace lab
