#include "ui/views/work_bar.h"

namespace lab {

WorkBar::WorkBar(std::function<double()> progress)
    : button_(button({}, "stop or go on", this, [this] {
          stopped_ = !stopped_;
          tick_.stop();
          bar_->hide();
          button_->setText(stopped_ ? tr("Start again") : tr("Stop"));
          if (stopped_)
              emit stopAsked();
          else
              emit startAsked();
      })) {
    bar_->setAccessibleName(tr("Running trials"));
    bar_->setFixedSize(140, fontMetrics().height());
    setLayout(rowOf({bar_, button_}));
    bar_->hide();
    button_->hide();
    tick_.setInterval(300);
    connect(&tick_, &QTimer::timeout, this, [this, share = std::move(progress)] {
        bar_->setValue(qRound(100 * share()));
        button_->setText(tr("Stop"));
        bar_->show();
        button_->show();
    });
}

void WorkBar::setBusy(bool busy) {
    if (busy && !tick_.isActive()) {
        stopped_ = false;
        button_->setText(tr("Stop"));
        tick_.start();
    } else if (!busy) {
        tick_.stop();
        bar_->hide();
        button_->setVisible(stopped_);
    }
}

} // namespace lab
