#include "ui/map/map_view.h"

#include "ui/document/qt_text.h"

#include <QMenu>

namespace lab {

MapView::MapView(Session& owner)
    : DetailView(owner), canvas_(new MapCanvas(owner)),
      edit_(button(tr("Edit system"), "edit system", this, [this] { session().setEditing(!session().isEditing()); })) {

    setFocusProxy(canvas_);
    auto* side = new ComboBox(tr("Which world the map shows"), 6);
    side->addItems({tr("Before"), tr("After")});
    side->setCurrentIndex(1);
    connect(side, &QComboBox::activated, this,
            [this](int index) { canvas_->setSide(index == 0 ? Side::Before : Side::After); });
    const auto thenName = [this](bool (MapEditor::*make)()) {
        return [this, make] {
            if ((canvas_->editor().*make)())
                canvas_->renameSelection();
        };
    };
    auto* callees = new QMenu(this);
    connect(callees, &QMenu::aboutToShow, this, [this, callees] { listCallees(*callees); });
    call_->setMenu(callees);
    call_->setToolTip(tr("Makes the selection call a service. Dragging from its round handle does the same."));
    forThings_ = {button(tr("Rename"), "rename", this, [this] { canvas_->renameSelection(); }),
                  button(tr("Duplicate"), "duplicate", this, thenName(&MapEditor::duplicateSelection))};
    delete_ = button(tr("Delete"), "delete", this, [this] {
        canvas_->setFocus();
        canvas_->editor().deleteSelection();
    });
    tools_->setLayout(
        rowOf({button(tr("+ Service"), "add service", this, thenName(&MapEditor::addService)),
               button(tr("+ Traffic"), "add traffic", this, thenName(&MapEditor::addTraffic)),
               button(tr("+ Incident"), "add incident", this, [this] { canvas_->editor().addIncident(); }), call_,
               forThings_[0], forThings_[1], delete_, nullptr}));
    QHBoxLayout* row = rowOf({edit_, tools_, hint_, side, button(tr("Fit"), "fit", this, [this] { canvas_->fit(); })});
    row->setContentsMargins(4, 2, 4, 0);
    row->setStretchFactor(tools_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(row);
    layout->addWidget(canvas_, 1);
    connect(&owner, &Session::optionsChanged, this, &MapView::refreshTools);
    connect(&owner, &Session::selectionChanged, this, &MapView::refreshTools);
    refreshTools();
}

void MapView::refreshTools() {
    const Section selected = session().selection().section;
    edit_->setText(session().isEditing() ? tr("Done editing") : tr("Edit system"));
    edit_->setVisible(!session().course.lesson());
    tools_->setVisible(session().isEditing());
    hint_->setVisible(!session().isEditing());
    call_->setEnabled(selected == Section::Service || selected == Section::Traffic);
    for (QPushButton* tool : forThings_)
        tool->setEnabled(selected != Section::Run && selected != Section::Call);
    delete_->setEnabled(selected != Section::Run);
}

void MapView::listCallees(QMenu& menu) {
    menu.clear();
    const std::string caller = session().selection().name;
    for (const auto& entry : session().document.scenario().system.services)
        if (entry.first != caller)
            menu.addAction(asMenuText(toQt(entry.first)), this, [this, link = Link{caller, entry.first}] {
                canvas_->setFocus();
                canvas_->editor().connect(link);
            });
}

} // namespace lab
