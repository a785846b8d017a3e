#pragma once

#include "ui/views/detail_view.h"
#include "ui/views/work_bar.h"

namespace lab {

/// The findings on After, each with the trial that shows it and a fix that has been tried.
class AdviceView : public DetailView {
    Q_OBJECT

public:
    explicit AdviceView(Session& owner);

private:
    void refresh(const Results& results) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void showState();
    QString textOf(const Finding& finding) const;
    void addCard(const Finding& finding, const QString& text);
    void askToWaive(const Finding& finding);

    ElidedLabel* summary_ = new ElidedLabel;
    WorkBar* work_;

    QVBoxLayout* cards_ = nullptr;
    QStringList shown_;
};

} // namespace lab
