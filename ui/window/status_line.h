#pragma once

#include "ui/document/session.h"
#include "ui/style/widgets.h"

#include <QProgressBar>

namespace lab {

/// One line under the timeline. It says what to try, unless there is an error or a notice, and shows a slow run
/// working.
class StatusLine : public QWidget {
    Q_OBJECT

public:
    explicit StatusLine(Session& session);

private:
    void refresh();
    void changeEvent(QEvent* event) override;

    Session& session_;
    ElidedLabel* text_ = new ElidedLabel;
    QProgressBar* working_ = new QProgressBar;
    QPushButton* endTrial_;
    QString notice_;
    QTimer noticeTime_;
    QTimer slowRun_;
};

} // namespace lab
