#pragma once

#include "ui/map/map_canvas.h"
#include "ui/views/detail_view.h"

class QMenu;

namespace lab {

/// The map with its tools.
class MapView : public DetailView {
    Q_OBJECT

public:
    explicit MapView(Session& owner);
    QWidget* chart() override { return canvas_; }

private:
    void refresh(const Results& /*results*/) override {}
    void refreshTools();
    void listCallees(QMenu& menu);

    MapCanvas* canvas_;
    QPushButton* edit_;
    QWidget* tools_ = new QWidget;
    QLabel* hint_ = new ElidedLabel(tr("Click a service or a call for its charts and sliders."));
    QPushButton* call_ = new QPushButton(tr("Call"));
    std::vector<QPushButton*> forThings_;
    QPushButton* delete_ = nullptr;
};

} // namespace lab
