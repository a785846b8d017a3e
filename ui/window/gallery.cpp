#include "ui/window/gallery.h"

#include "ui/document/library.h"
#include "ui/document/qt_text.h"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace lab {

Gallery::Gallery(Shelf shelf, QWidget* parent) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(shelf == Shelf::Lessons ? tr("Lessons") : tr("Scenarios"));
    auto* list = new QTreeWidget;
    list->setAccessibleName(windowTitle());
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setAlternatingRowColors(true);
    list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    QFont bold;
    bold.setBold(true);
    std::string group;
    for (const CatalogEntry& entry : catalog()) {
        if (entry.isLesson != (shelf == Shelf::Lessons))
            continue;
        if (entry.group != std::exchange(group, entry.group)) {
            auto* heading = new QTreeWidgetItem(list, {toQt(group)});
            heading->setFont(0, bold);
            heading->setFlags(Qt::ItemIsEnabled);
        }
        auto* item = new QTreeWidgetItem(list, {"  " + toQt(entry.title), toQt(entry.about)});
        item->setData(0, Qt::UserRole, toQt(entry.name));
        item->setToolTip(1, toQt(entry.about));
        item->setSizeHint(1, {0, fontMetrics().height() + 5});
    }
    list->setCurrentItem(list->topLevelItem(1));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    const auto choose = [this, list] {
        const QString name = list->currentItem()->data(0, Qt::UserRole).toString();
        if (name.isEmpty() || !isVisible())
            return;
        accept();
        emit chosen(name);
    };
    connect(list, &QTreeWidget::itemActivated, this, choose);
    connect(buttons, &QDialogButtonBox::accepted, this, choose);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(list);
    layout->addWidget(buttons);
    resize(std::min(parent->width() - 60, 175 * fontMetrics().averageCharWidth()),
           std::min(parent->height() - 60, list->topLevelItemCount() * (fontMetrics().height() + 5) + 70));
}

} // namespace lab
