#include "ui/views/measure_view.h"

#include "core/analysis/trade_off.h"
#include "core/analysis/worst_case.h"
#include "core/scenario/text.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/document/qt_text.h"

namespace lab {

MeasureView::MeasureView(Session& owner)
    : DetailView(owner), useLine_(button({}, "use line", this, [this] { use(chart_->line()); })),
      useTwice_(button({}, "use twice p99", this, [this] { use(twiceP99(day_->replyP99(link_))); })),
      useRate_(button({}, "use false rate", this, [this] { use(byFalseRate()); })) {
    setFocusProxy(chart_);
    call_->setObjectName("measured call");
    costs_->setObjectName("costs");
    figures_->setObjectName("figures");
    for (const double percent : {1.0, 0.1, 0.01})
        falseRate_->addItem(QString::number(percent) + " %", percent / 100);
    for (const int percent : {0, 10, 25, 50, 100})
        padding_->addItem(QString("+%1 %").arg(percent), 1 + percent / 100.0);
    falseRate_->setCurrentIndex(1);
    padding_->setCurrentIndex(2);
    QPushButton* import = button(tr("Import real latencies…"), "import", this,
                                 [this] { ImportDialog::openFor(session(), link_.callee, window()); });
    connect(call_, &QComboBox::activated, this, [this](int index) {
        link_ = links_.at(static_cast<std::size_t>(index));
        showCall();
    });
    connect(chart_, &HistogramChart::lineMoved, this, &MeasureView::showCosts);
    connect(falseRate_, &QComboBox::activated, this, &MeasureView::showCosts);
    connect(padding_, &QComboBox::activated, this, &MeasureView::showCosts);
    connect(&owner.insights, &Insights::changed, this, &MeasureView::invalidate);
    connect(&owner.course, &Course::stepChanged, this,
            [this, import] { import->setVisible(!session().course.lesson()); });

    auto* side = new QVBoxLayout;
    side->setSpacing(3);
    side->addWidget(costs_);
    side->addWidget(useLine_);
    side->addStretch();
    side->addWidget(useTwice_);
    side->addLayout(rowOf({plainLabel(tr("or lose")), falseRate_, plainLabel(tr("and pad")), padding_}));
    side->addWidget(useRate_);
    QHBoxLayout* body = rowOf({chart_});
    body->setStretch(0, 1);
    body->addLayout(side);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 4, 2);
    layout->setSpacing(2);
    layout->addLayout(rowOf({call_, figures_, import}));
    layout->addLayout(body, 1);
    import->setVisible(!owner.course.lesson());
    costs_->setFixedWidth(fontMetrics().averageCharWidth() * 42);
}

void MeasureView::refresh(const Results& /*results*/) {
    const Baseline* baseline = session().insights.baseline();
    const std::shared_ptr<const HealthyDay> day = baseline ? baseline->healthy : nullptr;
    if (day == day_ && day)
        return;
    day_ = day;
    links_ = baseline ? baseline->plan.links : std::vector<Link>();
    std::ranges::stable_partition(links_, [&](const Link& link) { return baseline->isService(link.caller); });
    QStringList names;
    for (const Link& link : links_)
        names << toQt(link.caller + " → " + link.callee);
    call_->setItems(names);
    const std::vector<Address>& sliders = session().document.file().view.sliders;
    if (std::ranges::count(links_, link_) == 0 && !sliders.empty() && baseline)
        link_ = {sliders[0].name, sliders[0].other};
    if (std::ranges::count(links_, link_) == 0 && !links_.empty())
        link_ = links_[0];
    call_->setCurrentIndex(static_cast<int>(std::ranges::find(links_, link_) - links_.begin()));
    showCall();
}

const Latencies* MeasureView::latencies() const {
    const LinkTally* tally = day_ ? day_->find(link_) : nullptr;
    return tally && tally->samples().count > 0 ? &tally->samples().replies : nullptr;
}

void MeasureView::showCall() {
    const Latencies* samples = latencies();
    const Baseline* baseline = session().insights.baseline();
    chart_->setLatencies(samples);
    for (QPushButton* action : {useLine_, useTwice_, useRate_})
        action->setEnabled(samples != nullptr);
    if (!samples || !baseline) {
        figures_->setMessage(day_ ? tr("No call of this kind succeeds on a healthy day.")
                                  : tr("Measuring a healthy day…"));
        costs_->clear();
        return;
    }
    const auto at = [&](Share share) {
        return samples->count() < samplesNeededFor(share) ? tr("has too few samples")
                                                          : durationText(samples->percentile(share).value_or(0));
    };
    figures_->setMessage(tr("p50 %1, p99 %2, p99.9 %3, over %4 calls")
                             .arg(at(p50), at(p99), at(p999), toQt(formatCount(samples->count()))));
    callRate_ = baseline->plan.rateOf(link_);
    const Time present = baseline->system.policy(link_).limit();
    chart_->setLine(present == never ? day_->replyP99(link_) : present);
}

Time MeasureView::byFalseRate() const {
    return timeoutForFalseRate(*latencies(), falseRate_->currentData().toDouble(), padding_->currentData().toDouble());
}

void MeasureView::showCosts() {
    const Latencies* samples = latencies();
    if (!samples)
        return;
    const Time line = chart_->line();
    const TimeoutCost cost = costOfTimeout(line, *samples, callRate_);
    const auto caller = session().shown().services.find(session().shown().hostOf(link_.caller));
    const bool pooled = caller != session().shown().services.end() && caller->second.threads != unlimited;
    const QString held = toQt(formatNumber(cost.threadsHeldInAHang, 1));
    costs_->setText(
        tr("At %1, %2 % of healthy calls time out (%3 of them).\nIf %4 hangs, each call costs %1 of a thread: %5.")
            .arg(durationText(line), toQt(formatPercent(cost.percentCut, 2)), toQt(formatCount(cost.healthyCallsCut)),
                 toQt(link_.callee),
                 pooled ? tr("%1 of %2 threads stay busy")
                              .arg(held)
                              .arg(times(caller->second.threads, caller->second.replicas))
                        : tr("%1 calls wait at once").arg(held)));
    useLine_->setText(tr("Use the line: %1").arg(durationText(line)));
    useTwice_->setText(tr("Use 2 × p99, rounded up: %1").arg(durationText(twiceP99(day_->replyP99(link_)))));
    const bool enough = samples->count() >= samplesNeededFor(Share::of(1 - falseRate_->currentData().toDouble()));
    useRate_->setText(
        (enough ? tr("Use that: %1") : tr("Use that: %1 (too few samples)")).arg(durationText(byFalseRate())));
}

void MeasureView::use(Time timeout) {
    if (!Graph(session().document.scenario()).hasLink(link_))
        return;
    const Address address = limitOf(session().shown(), link_);
    if (session().apply(tr("set %1").arg(toQt(labelOf(address))), {{address, timeout}}))
        chart_->setLine(timeout);
}

} // namespace lab
