#include "ui/window/status_line.h"

#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QEvent>

namespace lab {

StatusLine::StatusLine(Session& session)
    : session_(session), endTrial_(button(tr("End the trial"), "end trial", this, [this] { session_.endTrial(); })) {
    text_->setObjectName("status");
    working_->setObjectName("working");
    working_->setAccessibleName(tr("Simulating"));

    working_->setFixedSize(120, fontMetrics().height() - 2);
    setLayout(rowOf({text_, working_, endTrial_}));
    layout()->setContentsMargins(12, 0, 2, 2);
    endTrial_->setFixedHeight(fontMetrics().height() + 3);
    text_->setMinimumHeight(endTrial_->height());
    working_->hide();
    noticeTime_.setSingleShot(true);
    noticeTime_.setInterval(8000);

    slowRun_.setInterval(120);
    connect(&slowRun_, &QTimer::timeout, this, [this] {
        working_->setValue(qRound(100 * session_.runner.progress()));
        working_->show();
        refresh();
    });
    connect(&noticeTime_, &QTimer::timeout, this, &StatusLine::refresh);
    connect(&session, &Session::notice, this, [this](const QString& message) {
        notice_ = message;
        noticeTime_.start();
        refresh();
    });
    connect(&session.document, &Document::changed, this, [this] {
        noticeTime_.stop();
        refresh();
    });
    connect(&session, &Session::optionsChanged, this, &StatusLine::refresh);
    connect(&session.runner, &Runner::statusChanged, this, &StatusLine::refresh);
    connect(&session.runner, &Runner::resultsChanged, this, [this] {
        slowRun_.stop();
        working_->hide();
        refresh();
    });
    refresh();
}

void StatusLine::refresh() {
    const Theme theme(palette());
    const Runner& runner = session_.runner;
    if (!runner.isBusy() || runner.isCurrent()) {
        slowRun_.stop();
        working_->hide();
    } else if (!slowRun_.isActive()) {
        slowRun_.start();
    }

    endTrial_->setVisible(session_.table().trial.has_value());
    const ScenarioFile& file = session_.document.file();
    const QString about =
        file.about.empty() && session_.isEditing()
            ? tr("Drag from a service's round handle to another service to make a call. Double-click to rename.")
            : toQt(file.about);
    if (!runner.error().isEmpty())
        text_->setMessage(
            (runner.results() ? tr("✗ Not run: %1. The charts show the last run that worked.") : tr("✗ Not run: %1."))
                .arg(runner.error()),
            theme.bad);
    else if (noticeTime_.isActive())
        text_->setMessage("▸ " + notice_, theme.accent);
    else if (!working_->isHidden())
        text_->setMessage(tr("Simulating…"), theme.faint);
    else if (session_.table().trial)
        text_->setMessage(tr("Trial: both worlds %1, in place of the scenario's incidents. The sliders still work.")
                              .arg(toQt(session_.trialWhen())),
                          theme.accent);
    else
        text_->setMessage(toQt(file.title) + (about.isEmpty() || file.title.empty() ? "" : ". ") + about, theme.faint);
}

void StatusLine::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        refresh();
}

} // namespace lab
