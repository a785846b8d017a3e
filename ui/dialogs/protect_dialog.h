#pragma once

#include "core/advice/protect.h"
#include "ui/document/session.h"

#include <QDialog>
#include <QProgressBar>
#include <QPushButton>
#include <QTextBrowser>

namespace lab {

/// Runs Protect's search, and shows what it found before anything is changed. Closing it stops the search.
class ProtectDialog : public QDialog {
    Q_OBJECT

public:
    ProtectDialog(Session& session, QWidget* parent);

    bool isBusy() const { return task_.isBusy(); }

private:
    void present(const Protection& protection);

    Session& session_;
    QTextBrowser* text_ = new QTextBrowser;
    QProgressBar* progress_ = new QProgressBar;
    QPushButton* apply_ = nullptr;
    Protection found_;
    QTimer tick_;
    BackgroundTask task_{BackgroundTask::Urgency::Awaited};
};

QPushButton* protectButton(Session& session, QWidget* parent);

} // namespace lab
