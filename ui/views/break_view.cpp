#include "ui/views/break_view.h"

#include "core/export/advice_formats.h"
#include "ui/dialogs/protect_dialog.h"
#include "ui/dialogs/table_export.h"
#include "ui/document/qt_text.h"

namespace lab {
namespace {

QString verdictOn(const Breakage& breakage) {
    std::array<int, 2> spreading{};
    int trials = 0;
    bool hasBystanders = false;
    for (const Breakage::Row& row : breakage.rows)
        for (const Breakage::Cell& cell : row.cells) {
            trials += cell.whyNotRun.empty() ? 1 : 0;
            for (const Side side : bothSides)
                if (cell.lowest(Breakage::Reading::Role::Bystander, side)) {
                    hasBystanders = true;
                    spreading.at(static_cast<std::size_t>(side)) += cell.contagion(side) > 0 ? 1 : 0;
                }
        }
    return (hasBystanders ? BreakView::tr("Of %1 faults, bystanders suffer in %2 in Before and %3 in After.")
                                .arg(trials)
                                .arg(spreading[0])
                                .arg(spreading[1])
                          : BreakView::tr("Every traffic here needs every service, so there are no bystanders.")) +
           " " +
           (breakage.leftOut.empty() ? BreakView::tr("Click one to play it.")
                                     : toQt(describeLeftOut(breakage.leftOut)));
}

} // namespace

BreakView::BreakView(Session& owner)
    : DetailView(owner), work_(new WorkBar([this] { return task_.progress(); })),
      export_(button(tr("Export CSV…"), "export break", this, [this] {
          exportSheet(*this, session(), "break.csv",
                      [sheet = sheetOf(grid_->breakage())](const Results&) { return sheet; });
      })) {
    summary_->setObjectName("break summary");
    QHBoxLayout* tools = rowOf({summary_, work_, export_, protectButton(owner, this)});
    tools->setStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 2, 4, 2);
    layout->setSpacing(3);
    layout->addLayout(tools);
    layout->addWidget(grid_, 1);
    QLabel* key = noteLabel(toQt(gridKey));
    key->setWordWrap(true);
    layout->addWidget(key);
    setFocusProxy(grid_);

    delay_.setSingleShot(true);
    delay_.setInterval(50);
    connect(&delay_, &QTimer::timeout, this, &BreakView::start);
    connect(&owner.document, &Document::changed, this, &BreakView::invalidate);
    connect(&owner.document, &Document::opened, this, [this] {
        grid_->present({});
        asked_ = shown_ = std::nullopt;
    });
    connect(grid_, &BreakGrid::trialChosen, &owner, &Session::playTrial);
    connect(work_, &WorkBar::stopAsked, this, &BreakView::stop);
    connect(work_, &WorkBar::startAsked, this, &BreakView::start);
    connect(&task_, &BackgroundTask::busyChanged, this, &BreakView::showState);
    connect(&task_, &BackgroundTask::failed, this, [this](const QString& error) { error_ = error; });
}

void BreakView::refresh(const Results& /*results*/) {
    if (const Scenario& scenario = session().document.scenario(); asked_ != scenario) {
        asked_ = scenario;
        task_.cancel();
        delay_.start();
    }
    showState();
}

void BreakView::hideEvent(QHideEvent* /*event*/) {
    stop();
    asked_ = shown_;
}

void BreakView::start() {
    error_.clear();
    task_.start([this, scenario = session().document.scenario()](const BackgroundTask::Context& context) {
        context.post([this, scenario, breakage = breakEverything(scenario, {0, context.supervisor()})] {
            grid_->present(breakage);
            shown_ = scenario;
        });
    });
    showState();
}

void BreakView::stop() {
    delay_.stop();
    task_.cancel();
    showState();
}

void BreakView::showState() {
    const bool isCurrent = shown_ == session().document.scenario();
    work_->setBusy(delay_.isActive() || task_.isWanted());
    export_->setEnabled(isCurrent);
    grid_->setStale(!isCurrent);
    summary_->setMessage(!error_.isEmpty()     ? error_
                         : isCurrent           ? verdictOn(grid_->breakage())
                         : work_->wasStopped() ? tr("Stopped.")
                                               : tr("Breaking each service in turn…"));
}

} // namespace lab
