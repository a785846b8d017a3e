#pragma once

#include "ui/controls/scalar_control.h"

#include <QPointer>

namespace lab {

/// Fills in the strips under the sliders that are on screen, in the background.
class Strips : public QObject {
    Q_OBJECT

public:
    Strips(Session& session, QWidget* panel);

    void setShown(bool shown);
    bool areWanted() const;
    /// Call when the panel has gained controls.
    void schedule() { delay_.start(); }
    bool isBusy() const { return delay_.isActive() || task_.isBusy(); }

private:
    void update();

    Session& session_;
    QWidget* panel_;
    bool shown_ = true;
    /// Each with the scenario that it is for, in which the slider's own value is left out.
    std::map<QString, std::pair<Scenario, std::vector<StripPoint>>> known_;
    QTimer delay_;
    BackgroundTask task_{BackgroundTask::Urgency::Spare};
};

} // namespace lab
