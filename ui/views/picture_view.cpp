#include "ui/views/picture_view.h"

#include "core/analysis/worst_case.h"

namespace lab {

PictureView::PictureView(Session& owner) : ChartsView(owner, WorldCharts::Detail::Plain) {
    setFocusProxy(pictures_[1]);
    pictures_[1]->letChange(owner);
    for (PoolPicture* picture : pictures_) {
        connect(picture, &PoolPicture::requestClicked, this, [this](std::uint64_t key) { session().follow({key}); });
        connect(picture, &PoolPicture::dependencyClicked, this, [this](const Link& link) {
            chosenCall_ = link;
            showMoment();
        });
    }
    connect(&owner, &Session::shownChanged, this, &PictureView::showMoment);
    connect(&owner, &Session::draggingChanged, this, &PictureView::showMoment);
    connect(&owner, &Session::selectionChanged, this, [this] {
        const Selection& selection = session().selection();
        chosenCall_ =
            selection.section == Section::Call ? std::optional(Link{selection.name, selection.other}) : std::nullopt;
        showMoment();
    });

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (const int side : {0, 1}) {
        layout->addWidget(headlines_.at(static_cast<std::size_t>(side)), 0, side);
        layout->addWidget(pictures_.at(static_cast<std::size_t>(side)), 1, side);
        layout->setColumnStretch(side, 1);
    }
    layout->addWidget(&charts(), 2, 0, 1, 2);
    auto* divider = new QWidget;
    divider->setFixedWidth(2);
    divider->setAutoFillBackground(true);
    divider->setBackgroundRole(QPalette::Window);
    layout->addWidget(divider, 0, 1, 3, 1, Qt::AlignLeft);
    layout->setRowStretch(1, 10);
    layout->setRowStretch(2, 11);
}

void PictureView::showMoment() {
    ChartsView::showMoment();
    const std::shared_ptr<const Moment> moment = isVisible() ? session().moment() : nullptr;
    if (!moment)
        return;
    const Results& results = *moment->results;
    const System& after = *moment->of(Side::After).system;
    std::vector<Address> preferred = session().mainSliders();
    // That wall would give away what is wrong.
    if (moment->secrets.incidents)
        std::erase_if(preferred, [](const Address& each) { return each.is(&CallPolicy::connectTimeout); });
    if (chosenCall_)
        preferred.insert(preferred.begin(), limitOf(after, *chosenCall_));
    // The wall goes where the trouble is, unless the user or a lesson has chosen it. It stays put under the pointer.
    if (!session().isDragging())
        troubleAt_ = chosenCall_ || session().course.lesson() ? never : moment->time;
    const std::optional<Address> wall = wallOf(after, results.graph, results.surroundings, preferred, troubleAt_);
    const auto valueIn = [&](const System& system) { return wall ? std::get<Time>(valueAt(system, *wall)) : never; };
    // The wall keeps up with the pointer, even while a long run is behind.
    const bool leads = session().isDragging() && wall && !moment->isRecap() &&
                       (!wall->is(&Traffic::deadline) || session().shown().traffics.contains(wall->name));
    const std::array values{valueIn(*moment->of(Side::Before).system), valueIn(leads ? session().shown() : after)};
    if (!session().isDragging() || scaleEnd_ == 0)
        scaleEnd_ = scaleEndFor(results, wall, values[1]);
    for (std::size_t side = 0; side < 2; ++side) {
        headlines_.at(side)->present(*moment);
        pictures_.at(side)->present(moment, {wall, values.at(side), scaleEnd_});
        pictures_.at(side)->setPointed(session().course.step() && session().course.step()->look == "slots");
    }
}

} // namespace lab
