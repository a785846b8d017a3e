#pragma once

#include "ui/figures/budget_figure.h"
#include "ui/views/detail_view.h"

namespace lab {

/// One traffic's worst case in After against its deadline, as a figure and in words.
class BudgetView : public DetailView {
    Q_OBJECT

public:
    explicit BudgetView(Session& owner);
    QWidget* chart() override { return figure_; }

private:
    void refresh(const Results& results) override;

    void showChain();

    ComboBox* traffic_ = new ComboBox(tr("The traffic whose worst case is shown"), 14);
    std::string chosen_; ///< Empty until the user picks one.
    BudgetFigure* figure_ = new BudgetFigure;
    QLabel* words_ = plainLabel({}, true);
};

} // namespace lab
