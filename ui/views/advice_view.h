#pragma once

#include "ui/views/detail_view.h"

namespace lab {

/// The findings on After, each with its fix, and the proposal of a whole set of timeouts.
class AdviceView : public DetailView {
    Q_OBJECT

public:
    explicit AdviceView(Session& owner);

private:
    void refresh(const Results& results) override;
    void addCard(const Finding& finding);
    void propose();

    ElidedLabel* summary_ = new ElidedLabel;
    QPushButton* propose_;
    QVBoxLayout* cards_ = nullptr;
    QString shown_;
};

} // namespace lab
