#include "ui/views/table_view.h"

#include "core/analysis/sweep.h"
#include "core/scenario/text.h"
#include "ui/dialogs/table_export.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QHeaderView>
#include <QKeyEvent>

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
    table_->horizontalHeader()->setHighlightSections(false);
    bars_->setAccessibleName(tr("Before and after bars"));
    table_->installEventFilter(this);
    all_->setObjectName("all metrics");
    luckButton_->setToolTip(tr("Runs both worlds again on 30 seeds, and shows how far each change can be trusted"));
    connect(all_, &QCheckBox::clicked, this, [this](bool on) {
        TableOptions options = session().table();
        options.all = on;
        session().setTable(options);
    });
    connect(&luckTask_, &BackgroundTask::failed, this, [this](const QString& message) {
        toggleLuck();
        emit session().notice(message);
    });

    QHBoxLayout* tools = rowOf({range_, all_, luckButton_,
                                button(tr("Export this table…"), "export full table", this, [this] { exportCsv(); }),
                                button(tr("Copy"), "copy full table", this, [this] { copy(); })});
    tools->setContentsMargins(4, 2, 4, 0);
    QHBoxLayout* parts = rowOf({table_, bars_});
    parts->setStretch(0, 5);
    parts->setStretch(1, 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(tools);
    layout->addLayout(parts, 1);
}

const Comparison& TableView::tableOf(const Results& results) const {
    return luck_ && luckBasis_ == std::pair(results.scenario, results.request.table) ? *luck_ : results.table;
}

void TableView::refresh(const Results& results) {
    if (luckBasis_ && luckBasis_ != std::pair(results.scenario, results.request.table))
        toggleLuck();

    model_.setTable(tableOf(results), results.request.table.all);
    fitColumns();
    all_->setChecked(results.request.table.all);
    const TimeRange range = results.request.table.range;
    range_->setMessage(
        range == TimeRange()
            ? tr("The whole run")
            : tr("From %1 to %2")
                  .arg(clockText(range.from), clockText(std::min(range.until, results.scenario.system.duration))));
    refreshBars(results.table);
}

void TableView::fitColumns() {
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    const int letter = fontMetrics().averageCharWidth();
    const bool luck = model_.columnCount({}) > 5;
    bars_->setVisible(!luck && width() > 130 * letter);
    QHeaderView* header = table_->horizontalHeader();
    header->setSectionResizeMode(1, QHeaderView::Stretch);
    // Wide enough for the usual figure, so that nothing moves during a drag, and wider only for what needs it.
    constexpr int rowsMeasured = 150;
    const int rows = model_.rowCount({});
    for (const int column : {0, 2, 3, 4, 5}) {
        int wanted = letter * (column == 5 ? 44 : column == 0 ? 10 : 12);
        for (int row = 0; row < rows && column < model_.columnCount({}); row += std::max(1, rows / rowsMeasured))
            if (const QString text = model_.index(row, column).data().toString(); text.size() > 6)
                wanted = std::max(wanted, std::min(30 * letter, fontMetrics().horizontalAdvance(text) + 2 * letter));
        header->resizeSection(column, wanted);
    }
}

void TableView::resizeEvent(QResizeEvent* /*event*/) {
    fitColumns();
}

void TableView::exportCsv() {
    exportSheet(*this, session(), "table.csv", [this](const Results& results) { return sheetOf(tableOf(results)); });
}

void TableView::copy() {
    copySheet(*this, session(), [this](const Results& results) { return sheetOf(tableOf(results)); });
}

/// Left to itself the view would copy one cell as it is shown, with a decimal point in any locale.
bool TableView::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::KeyPress || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy))
        return DetailView::eventFilter(watched, event);
    copySheet(*this, session(), [this](const Results& results) {
        const Sheet whole = sheetOf(tableOf(results));
        Sheet selected{whole.header};
        for (int row = 0; row < model_.rowCount({}); ++row)
            if (table_->selectionModel()->isRowSelected(row) && model_.rowInSheet(row) < whole.rows.size())
                selected.rows.push_back(whole.rows[model_.rowInSheet(row)]);
        return selected.rows.empty() ? whole : selected;
    });
    return true;
}

void TableView::refreshBars(const Comparison& table) {
    constexpr qsizetype mostBars = 12;
    const Theme theme(palette());
    BarChart::Content content{{},
                              {{"before", {}, Theme::mix(theme.ink, theme.paper, 0.6)},
                               {"after", {}, Theme::mix(theme.ink, theme.paper, 0.15)}},
                              100,
                              "%.0f %"};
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
