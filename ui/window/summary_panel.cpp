#include "ui/window/summary_panel.h"

#include "ui/dialogs/table_export.h"
#include "ui/document/qt_text.h"

#include <ranges>

namespace lab {

SummaryPanel::SummaryPanel(Session& session) : session_(session) {
    range_->setObjectName("range");
    QFont bold;
    bold.setBold(true);
    range_->setFont(bold);
    connect(range_, &QComboBox::activated, this,
            [this](int index) { session_.setRange(ranges_.at(static_cast<std::size_t>(index))); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 3, 6, 3);
    layout->setSpacing(3);
    layout->addWidget(range_);
    layout->addWidget(table_);
    layout->addLayout(rowOf({button(tr("Export CSV…"), "export csv", this, [this] { exportCsv(); }),
                             button(tr("Copy"), "copy summary", this, [this] { copy(); })}));
    connect(&session.runner, &Runner::resultsChanged, this, &SummaryPanel::refresh);
    connect(&session.course, &Course::locksChanged, this, &SummaryPanel::refresh);
    connect(&session.course, &Course::stepChanged, this, &SummaryPanel::refresh);
    refresh();
}

void SummaryPanel::exportCsv() {
    exportSheet(*this, session_, "summary.csv", summarySheet);
}

void SummaryPanel::copy() {
    copySheet(*this, session_, summarySheet);
}

void SummaryPanel::refresh() {
    const Results* results = session_.results();
    const bool secret = session_.course.hidesFuture() || session_.course.isBlind();
    setEnabled(results && !secret);
    if (!results)
        return;
    std::vector<Summary::Row> rows = results->summary.results;
    if (secret) {
        // Even the presence of a row of harm would give the answer away.
        rows.resize(3);
        for (Summary::Row& row : rows)
            row = {row.label, row.unit};
        range_->setItems({tr("Hidden until you have answered")});
    } else {
        refreshRanges();
    }
    table_->setRows(rows);
}

/// It names the range of the figures on show, which a long run may not yet have caught up with.
void SummaryPanel::refreshRanges() {
    const RunRequest& shown = session_.results()->request;
    const Scenario& played = shown.table.trial ? session_.results()->scenario : shown.scenario;
    const Time duration = played.system.duration;
    QStringList names;
    ranges_.clear();
    const auto offer = [&](const QString& name, TimeRange range) {
        if (range.from < duration && std::ranges::count(ranges_, range) == 0) {
            ranges_.push_back(range);
            names << name;
        }
    };
    offer(shown.table.healthy ? tr("The whole run, on a healthy day")
                              : (shown.table.trial ? tr("The whole trial, 0 to %1") : tr("The whole run, 0 to %1"))
                                    .arg(clockText(duration)),
          {});
    for (const Change& change : played.changes | std::views::reverse | std::views::take(5))
        offer(tr("Since your change at %1").arg(clockText(change.at)), {change.at});
    for (const auto& [name, incident] : played.system.incidents | std::views::take(10))
        offer(tr("During %1").arg(toQt(name)), incident.window());
    const TimeRange marked = shown.table.range;
    offer(tr("From %1 to %2").arg(clockText(marked.from), clockText(std::min(marked.until, duration))), marked);
    range_->setItems(names);
    range_->setCurrentIndex(static_cast<int>(std::ranges::find(ranges_, marked) - ranges_.begin()));
}

} // namespace lab
