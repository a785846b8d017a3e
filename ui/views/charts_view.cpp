#include "ui/views/charts_view.h"

namespace lab {

ChartsView::ChartsView(Session& owner, WorldCharts::Detail detail)
    : DetailView(owner), charts_(new WorldCharts(detail)) {
    connect(charts_, &WorldCharts::requestClicked, this, [this](std::uint64_t key) { session().follow({key}); });
    connect(&owner, &Session::momentChanged, this, &ChartsView::showMoment);
    connect(&owner, &Session::draggingChanged, this, &ChartsView::showMoment);
    connect(&owner.course, &Course::stepChanged, this, &ChartsView::showMoment);
}

void ChartsView::refresh(const Results& /*results*/) {
    charts_->setResults(session().runner.sharedResults());
    showMoment();
}

void ChartsView::showMoment() {
    using Row = WorldCharts::Row;
    if (!isVisible())
        return;
    const Course& course = session().course;
    const std::string look = course.step() ? course.step()->look : "";
    const std::map<std::string, Row> rows{
        {"occupancy", Row::Occupancy}, {"latency", Row::Latency}, {"outcomes", Row::Outcomes}};
    charts_->setCurtain({session().playback.position(), session().isDragging() && !course.hidesFuture(),
                         !course.hidesFuture(), rows.contains(look) ? std::optional(rows.at(look)) : std::nullopt});
}

} // namespace lab
