#include "ui/window/live_charts.h"

#include "ui/document/qt_text.h"

namespace lab {

LiveCharts::LiveCharts(Session& session) : session_(session) {
    setObjectName("live charts");
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    pool_->setObjectName("watched pool");
    traffic_->setObjectName("watched traffic");
    QHBoxLayout* heads = rowOf({strips_[0], strips_[1]});
    heads->setSpacing(0);
    QHBoxLayout* foot = rowOf({legend_, plainLabel(tr("Watch")), pool_, traffic_});
    foot->setContentsMargins(4, 0, 4, 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(heads);
    layout->addWidget(charts_, 1);
    layout->addLayout(foot);

    const auto follow = [this](std::uint64_t key) { session_.follow({key}); };
    connect(charts_, &WorldCharts::requestClicked, this, follow);
    for (const PoolStrip* strip : strips_)
        connect(strip, &PoolStrip::requestClicked, this, follow);
    connect(pool_, &QComboBox::textActivated, this,
            [this](const QString& name) { session_.watch(name.toStdString(), ""); });
    connect(traffic_, &QComboBox::textActivated, this,
            [this](const QString& name) { session_.watch("", name.toStdString()); });
    connect(&session.runner, &Runner::resultsChanged, this, &LiveCharts::showResults);
    connect(&session.playback, &Playback::moved, this, &LiveCharts::showPlayhead);
    connect(&session, &Session::draggingChanged, this, &LiveCharts::showCues);
    connect(&session.course, &Course::stepChanged, this, &LiveCharts::showCues);
    connect(&session.course, &Course::locksChanged, this, &LiveCharts::showCues);
    showCues();
    if (session.results())
        showResults();
}

void LiveCharts::showResults() {
    const Results& results = *session_.results();
    pool_->setItems(toQt(results.graph.services));
    pool_->setCurrentIndex(static_cast<int>(results.focus.service));
    traffic_->setItems(toQt(results.graph.traffics));
    traffic_->setCurrentIndex(static_cast<int>(results.focus.traffic));
    legend_->setResults(results);
    charts_->setResults(session_.runner.sharedResults());
    showPlayhead();
}

void LiveCharts::showPlayhead() {
    const Results* results = session_.results();
    if (!results)
        return;
    charts_->setPlayhead(session_.playback.position());
    for (PoolStrip* strip : strips_)
        strip->present(*results, session_.playback.position());
}

void LiveCharts::showCues() {
    using Row = WorldCharts::Row;
    const bool secret = session_.course.hidesFuture();
    charts_->setFutureShown(session_.isDragging() && !secret, !secret);
    const std::string look = session_.course.step() ? session_.course.step()->look : "";
    const std::map<std::string, Row> rows{
        {"occupancy", Row::Occupancy}, {"latency", Row::Latency}, {"outcomes", Row::Outcomes}};
    charts_->setPointedRow(rows.contains(look) ? std::optional(rows.at(look)) : std::nullopt);
    for (PoolStrip* strip : strips_)
        strip->setPointed(look == "slots");
}

} // namespace lab
