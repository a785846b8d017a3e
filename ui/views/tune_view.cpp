#include "ui/views/tune_view.h"

#include "core/analysis/effect.h"
#include "core/analysis/plain_words.h"
#include "core/analysis/slider_scale.h"
#include "core/analysis/trade_off.h"
#include "core/export/sheet.h"
#include "core/scenario/path.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/document/qt_text.h"

namespace lab {

TuneView::TuneView(Session& owner)
    : DetailView(owner), stop_(button(tr("Cancel"), "cancel sweep", this, [this] { task_.cancel(); })),
      export_(button(tr("CSV…"), "export sweep", this, [this] { exportCsv(); })) {
    setFocusProxy(chart_);
    metric_->setObjectName("tuned metric");
    across_->setObjectName("tuned setting");
    up_->setObjectName("second setting");
    progress_->setFixedWidth(70);
    progress_->setTextVisible(false);
    progress_->setAccessibleName(tr("Progress of the sweep"));
    QPushButton* picture = button(tr("PNG…"), "save sweep", this, [this] { savePicture(*chart_, session(), "tune"); });
    QHBoxLayout* tools = rowOf(
        {metric_, plainLabel(tr("against")), across_, plainLabel(tr("and")), up_, progress_, stop_, export_, picture});
    for (ComboBox* box : {metric_, across_, up_}) {
        tools->setStretchFactor(box, box == across_ ? 4 : 3);
        connect(box, &QComboBox::activated, this, &TuneView::start);
    }
    tools->setContentsMargins(4, 2, 4, 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(tools);
    layout->addWidget(scope_);
    layout->addWidget(chart_, 1);
    scope_->hide();
    const auto showBusy = [this, picture](bool busy) {
        for (QWidget* widget : std::initializer_list<QWidget*>{progress_, stop_, export_, picture})
            widget->setVisible(busy == (widget == progress_ || widget == stop_));
        export_->setEnabled(complete_);
    };
    showBusy(false);
    for (QTimer* timer : {&delay_, &redraw_})
        timer->setSingleShot(true);
    delay_.setInterval(120);
    redraw_.setInterval(80);
    connect(&delay_, &QTimer::timeout, this, &TuneView::start);
    connect(&redraw_, &QTimer::timeout, this, [this] {
        progress_->setValue(done_);
        chart_->setPoints(points_, falseTimeouts_);
    });
    connect(&task_, &BackgroundTask::busyChanged, this, showBusy);
    connect(&task_, &BackgroundTask::failed, &owner, &Session::notice);
    connect(&owner, &Session::selectionChanged, this, &TuneView::invalidate);
    connect(chart_, &SweepChart::pointChosen, this, &TuneView::apply);
    connect(&owner.document, &Document::opened, this, [this] {
        for (ComboBox* box : {metric_, across_, up_})
            box->clear();
        addresses_.clear();
    });
}

void TuneView::refresh(const Results& /*results*/) {
    if (addresses_.empty())
        start();
    else
        delay_.start();
}

void TuneView::hideEvent(QHideEvent* /*event*/) {
    delay_.stop();
    task_.cancel();
}

void TuneView::listChoices(const Results& results) {
    // Each call has some twenty settings and as many metrics.
    constexpr std::size_t mostCallsListed = 150;
    const Scenario& scenario = results.scenario;
    const System after = scenario.world(Side::After).system;
    addresses_ = session().mainSliders();
    const auto add = [&](const std::vector<Address>& more) {
        addresses_.insert(addresses_.end(), more.begin(), more.end());
    };
    add(naturalSliders(scenario));
    const bool listsAll = results.graph.links.size() <= mostCallsListed;
    const Selection& selection = session().selection();
    add(listsAll ? everySettingOf(after, results.graph)
                 : settingsOf(session().shown(), selection.section, selection.name, selection.other));
    scope_->setVisible(!listsAll);
    QStringList names;
    QSet<QString> seen;
    std::erase_if(addresses_, [&](const Address& address) {
        const QString path = toQt(pathText(address));
        const bool gone = address.setting->section() == Section::Incident && !after.incidents.contains(address.name);
        if (!address.setting->isScalar() || gone || seen.contains(path))
            return true;
        seen.insert(path);
        names << toQt(distinctLabelOf(after, results.graph, address));
        return false;
    });
    across_->setItems(names);
    up_->setItems(QStringList(tr("nothing else")) + names);
    probes_ = probesOf(scenario, results.graph, true);
    if (!listsAll)
        std::erase_if(probes_, [&](const Probe& probe) {
            return probe.metric->subject != Subject::Traffic && probe.subject != results.pool() &&
                   probe.subject != (selection.section == Section::Call ? Link{selection.name, selection.other}.name()
                                                                        : selection.name);
        });
    std::ranges::stable_partition(probes_, [&](const Probe& probe) { return probe.subject == results.traffic(); });
    names.clear();
    for (const Probe& probe : probes_)
        names << toQt(probe.subject + " " + std::string(probe.metric->key));
    metric_->setItems(names);
}

void TuneView::start() {
    const Results* results = session().results();
    if (!results || !session().runner.isCurrent())
        return;
    listChoices(*results);
    std::vector<Address> varied{addresses_.at(static_cast<std::size_t>(across_->currentIndex()))};
    if (const int other = up_->currentIndex() - 1; other >= 0 && other != across_->currentIndex())
        varied.push_back(addresses_.at(static_cast<std::size_t>(other)));
    Sweep sweep{.scenario = results->scenario,
                .probes = {probes_.at(static_cast<std::size_t>(metric_->currentIndex()))},
                .range = results->request.table.range,
                .skipsFaults = true};
    std::vector<double> present;
    for (const Address& address : varied) {
        present.push_back(toScalar(valueAt(results->scenario.finalAfter(), address)));
        sweep.scenario = sweep.scenario.withoutChangesTo(address);
        sweep.axes.push_back(axisAlongSlider(sweep.scenario, address, varied.size() == 1 ? 60 : 40));
        // The picture does not depend on the present value, so dragging that slider only moves its mark.
        sweep.scenario.set(address, sweep.axes.back().values[sweep.axes.back().values.size() / 2]);
    }
    if (sweep != sweep_ || (!complete_ && !task_.isBusy())) {
        sweep_ = std::move(sweep);
        run();
    }
    chart_->setPresent(present);
}

void TuneView::run() {
    const bool withCost = sweep_.axes.size() == 1 && sweep_.axes[0].address.setting->section() != Section::Incident;
    complete_ = false;
    points_.assign(sweep_.pointCount(), {});
    falseTimeouts_.assign(withCost ? points_.size() : 0, std::nullopt);
    chart_->begin(sweep_);
    progress_->setRange(0, static_cast<int>(points_.size() + falseTimeouts_.size()));
    progress_->setValue(done_ = 0);
    task_.start([this, sweep = sweep_, withCost](const BackgroundTask::Context& context) {
        const Workers workers{0, context.supervisor()};
        runSweep(sweep, workers, [&](std::size_t index, const SweepPoint& point) {
            context.post([this, index, point] {
                points_[index] = point;
                countPoint();
            });
        });
        if (withCost)
            healthyLosses(sweep, workers, [&](std::size_t index, Metric::Figure loss) {
                context.post([this, index, loss] {
                    falseTimeouts_[index] = loss;
                    countPoint();
                });
            });
        context.post([this] {
            complete_ = true;
            chart_->setPoints(points_, falseTimeouts_);
        });
    });
}

void TuneView::countPoint() {
    ++done_;
    if (!redraw_.isActive())
        redraw_.start();
}

void TuneView::apply(std::size_t point) {
    std::vector<Override> settings;
    for (const std::size_t step : sweep_.coordinatesOf(point))
        settings.push_back({sweep_.axes[settings.size()].address, sweep_.axes[settings.size()].values[step]});
    session().apply(tr("apply a point of the sweep"), settings);
}

void TuneView::exportCsv() {
    Sheet sheet = sheetOf(sweep_, points_);
    for (std::size_t point = 0; point < falseTimeouts_.size(); ++point)
        sheet.rows.push_back({sheet.rows[point][0],
                              "healthy day",
                              "lost",
                              "%",
                              Cell::numberOrWord(falseTimeouts_[point] ? formatPercent(*falseTimeouts_[point], 3) : ""),
                              {},
                              {}});
    saveExport(*this, session(), "sweep.csv", [&](const QString&) { return toCsv(sheet, localDecimalMark()); });
}

} // namespace lab
