#pragma once

#include "ui/figures/headline.h"
#include "ui/figures/pool_picture.h"
#include "ui/views/charts_view.h"

namespace lab {

/// The first screen. For each world: a headline, the picture of the watched pool, and two charts.
class PictureView : public ChartsView {
    Q_OBJECT

public:
    explicit PictureView(Session& owner);

    QWidget* chart() override { return this; }

private:
    void showMoment() override;

    std::array<Headline*, 2> headlines_{new Headline(Side::Before), new Headline(Side::After)};
    std::array<PoolPicture*, 2> pictures_{new PoolPicture(Side::Before), new PoolPicture(Side::After)};
    std::optional<Link> chosenCall_; ///< Whose timeout is the wall, if the user has picked one.
    Time troubleAt_ = never;
    Time scaleEnd_ = 0;
};

} // namespace lab
