#include "ui/views/table_view.h"

#include "core/analysis/sweep.h"
#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QHeaderView>

namespace lab {

TableView::TableView(Session& owner)
    : DetailView(owner), luckButton_(button(tr("Is it luck?"), "luck", this, [this] { toggleLuck(); })) {
    setFocusProxy(table_);
    table_->setModel(&model_);
    table_->setAccessibleName(tr("Before and after table"));
    table_->setShowGrid(false);
    table_->setAlternatingRowColors(true);
    table_->setWordWrap(false);
    table_->setTabKeyNavigation(false);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setTextElideMode(Qt::ElideMiddle);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(10);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
    table_->horizontalHeader()->setHighlightSections(false);
    bars_->setAccessibleName(tr("Before and after bars"));
    range_->setObjectName("range");
    all_->setObjectName("all metrics");
    luckButton_->setToolTip(tr("Runs both worlds again on 30 seeds, and shows how far each change can be trusted"));
    connect(range_, &QComboBox::activated, this, [this](int index) {
        session().setTable(
            {ranges_.at(static_cast<std::size_t>(index)), session().table().healthy, session().table().all});
    });
    connect(all_, &QCheckBox::clicked, this,
            [this](bool on) { session().setTable({session().table().range, session().table().healthy, on}); });
    connect(&luckTask_, &BackgroundTask::failed, this, [this](const QString& message) {
        toggleLuck();
        emit session().notice(message);
    });

    auto* left = new QVBoxLayout;
    QHBoxLayout* tools = rowOf({range_, all_, nullptr, luckButton_});
    tools->setContentsMargins(4, 2, 4, 0);
    left->setSpacing(2);
    left->addLayout(tools);
    left->addWidget(table_);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(left, 3);
    layout->addWidget(bars_, 2);
}

const Comparison& TableView::tableOf(const Results& results) const {
    return luck_ && luckBasis_ == std::pair(results.scenario, results.request.table) ? *luck_ : results.table;
}

void TableView::refresh(const Results& results) {
    if (luckBasis_ && luckBasis_ != std::pair(results.scenario, results.request.table))
        toggleLuck();
    const int columns = model_.columnCount({});
    model_.setTable(tableOf(results), results.request.table.all);
    if (columns != model_.columnCount({}))
        fitColumns();
    all_->setChecked(results.request.table.all);
    refreshRanges();
    refreshBars(results.table);
}

void TableView::fitColumns() {
    const int letter = fontMetrics().averageCharWidth();
    const bool luck = model_.columnCount({}) > 5;
    bars_->setVisible(!luck && width() > 100 * letter);
    QHeaderView* header = table_->horizontalHeader();
    header->setSectionResizeMode(1, QHeaderView::Stretch);
    for (const int column : {0, 2, 3, 4, 5})
        header->resizeSection(column, letter * (column == 0 ? 14 : column == 5 ? 44 : 12));
}

void TableView::resizeEvent(QResizeEvent* /*event*/) {
    fitColumns();
}

void TableView::refreshRanges() {
    const Scenario& scenario = session().document.scenario();
    QStringList names;
    ranges_.clear();
    const auto offer = [&](const QString& name, TimeRange range) {
        if (range.from < scenario.system.duration && std::ranges::count(ranges_, range) == 0) {
            ranges_.push_back(range);
            names << name;
        }
    };
    offer(tr("The whole run"), {});
    if (!scenario.changes.empty())
        offer(tr("Since the last change"), {std::ranges::max(scenario.changes, {}, &Change::at).at});
    for (const auto& [name, incident] : scenario.system.incidents)
        offer(tr("During %1").arg(toQt(name)), incident.window());
    const TimeRange marked = session().table().range;
    offer(tr("%1 to %2").arg(durationText(marked.from), durationText(std::min(marked.until, scenario.system.duration))),
          marked);
    range_->setItems(names);
    range_->setCurrentIndex(static_cast<int>(std::ranges::find(ranges_, marked) - ranges_.begin()));
}

void TableView::refreshBars(const Comparison& table) {
    constexpr qsizetype mostBars = 5;
    const Theme theme(palette());
    BarChart::Content content{
        {}, {{"before", {}, Theme::mix(theme.ink, theme.paper, 0.6)}, {"after", {}, theme.accent}}, 100, "%.0f %"};
    for (const MetricRow& row : table.metrics) {
        const bool served = row.probe.metric->key == "success_rate";
        if ((!served && row.probe.metric->key != "full_time") || content.categories.size() == mostBars)
            continue;
        content.categories << (served ? tr("%1 served") : tr("%1 full")).arg(toQt(row.probe.subject).left(24));
        for (const std::size_t side : {0U, 1U}) {
            const double percent = (side == 0 ? row.before : row.after).value_or(0);
            content.series[side].values << percent;
            content.series[side].labels
                << (side == 0 ? tr("before %1 %") : tr("after %1 %")).arg(toQt(formatPercent(percent)));
        }
    }
    bars_->setContent(content);
}

/// Starts the test, or cancels it, or puts its columns away.
void TableView::toggleLuck() {
    static constexpr int seeds = 30;
    const Results* results = session().results();
    const bool start = !luckBasis_ && results;
    luckTask_.cancel();
    luck_.reset();
    luckBasis_.reset();
    luckButton_->setText(start ? tr("Cancel") : tr("Is it luck?"));
    if (!start) {
        invalidate();
        return;
    }
    luckBasis_ = {results->scenario, results->request.table};
    luckTask_.start([this, basis = *luckBasis_, plain = results->table](const BackgroundTask::Context& context) {
        Comparison table = plain;
        addLuck(table, basis.first, basis.second.range, seeds, {0, context.supervisor()}, [&](int done) {
            context.post([this, done] { luckButton_->setText(tr("Cancel (%1 of %2)").arg(done).arg(seeds)); });
        });
        context.post([this, table] {
            luck_ = table;
            luckButton_->setText(tr("Hide the seeds"));
            invalidate();
        });
    });
}

} // namespace lab
