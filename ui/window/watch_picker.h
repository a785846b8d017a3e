#pragma once

#include "ui/document/session.h"
#include "ui/style/widgets.h"

namespace lab {

/// Chooses the traffic and the service that the picture, the charts and the summary follow.
class WatchPicker : public QWidget {
    Q_OBJECT

public:
    explicit WatchPicker(Session& session);

private:
    void refresh();

    Session& session_;
    ComboBox* traffic_ = new ComboBox(tr("The traffic to watch"), 10);
    ComboBox* pool_ = new ComboBox(tr("The service to watch"), 12);
};

} // namespace lab
