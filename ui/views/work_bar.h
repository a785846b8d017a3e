#pragma once

#include "ui/style/widgets.h"

#include <QProgressBar>
#include <QTimer>

namespace lab {

/// Shows how far background work has got, once it has lasted a moment, with a button to stop it or start it again.
class WorkBar : public QWidget {
    Q_OBJECT

public:
    explicit WorkBar(std::function<double()> progress);

    void setBusy(bool busy);
    bool wasStopped() const { return stopped_; }

signals:
    void stopAsked();
    void startAsked();

private:
    QProgressBar* bar_ = new QProgressBar;
    QPushButton* button_;
    QTimer tick_;
    bool stopped_ = false;
};

} // namespace lab
