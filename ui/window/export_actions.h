#pragma once

#include "ui/window/view_stack.h"

namespace lab {

/// Saves pictures, the report and the code.
class ExportActions : public QObject {
    Q_OBJECT

public:
    ExportActions(Session& session, ViewStack& views);

    void saveView();
    void saveReport();
    void saveCode();

private:
    Session& session_;
    ViewStack& views_;
    BackgroundTask reporting_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
