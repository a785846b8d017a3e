#pragma once

#include "ui/document/session.h"
#include "ui/style/widgets.h"

#include <QAction>

namespace lab {

/// Play, pause, step and speed, with the timeline and the clock.
class Transport : public QWidget {
    Q_OBJECT

public:
    explicit Transport(Session& session);

private:
    QAction* addControl(const QString& name, const QString& text, const QKeySequence& key,
                        const std::function<void()>& action);
    void refresh();
    void changeEvent(QEvent* event) override;

    Session& session_;
    QHBoxLayout* row_ = rowOf({});
    QAction* play_ = nullptr;
    ComboBox* speed_ = new ComboBox(tr("Playback speed"), 4);
    ElidedLabel* clock_ = new ElidedLabel;
};

} // namespace lab
