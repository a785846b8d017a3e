#include "ui/window/tab_order.h"

#include <QLayout>
#include <QRadioButton>
#include <QScrollArea>
#include <QSplitter>
#include <QTabBar>

namespace lab {
namespace {

void addWidgetsOf(const QLayout& layout, QList<QWidget*>& widgets) {
    for (int index = 0; index < layout.count(); ++index) {
        QLayoutItem* item = layout.itemAt(index);
        if (item->widget())
            widgets << item->widget();
        else if (item->layout())
            addWidgetsOf(*item->layout(), widgets);
    }
}

QList<QWidget*> partsOf(const QWidget& widget) {
    QList<QWidget*> parts;
    if (const auto* splitter = qobject_cast<const QSplitter*>(&widget)) {
        for (int index = 0; index < splitter->count(); ++index)
            parts << splitter->widget(index);
    } else if (const auto* scroll = qobject_cast<const QScrollArea*>(&widget)) {
        parts = {scroll->widget()};
    } else if (widget.layout()) {
        addWidgetsOf(*widget.layout(), parts);
    }
    return parts;
}

/// A group of radio buttons is one stop: the checked one, or else the first. The arrows reach the rest.
bool standsForItsGroup(const QRadioButton& choice) {
    const auto group = choice.parentWidget()->findChildren<QRadioButton*>(Qt::FindDirectChildrenOnly);
    const auto checked = std::ranges::find_if(group, &QRadioButton::isChecked);
    return &choice == (checked == group.end() ? group.front() : *checked);
}

bool isTabStop(const QWidget& widget) {
    if (const auto* choice = qobject_cast<const QRadioButton*>(&widget))
        return widget.isVisible() && widget.isEnabled() && standsForItsGroup(*choice);
    return widget.isVisible() && widget.isEnabled() && !widget.focusProxy() &&
           (widget.focusPolicy() & Qt::TabFocus) != 0;
}

void addAllOf(QWidget* widget, QList<QWidget*>& widgets) {
    widgets << widget;
    for (QWidget* part : partsOf(*widget))
        addAllOf(part, widgets);
}

} // namespace

QList<QWidget*> tabStopsIn(QWidget& part) {
    QList<QWidget*> stops;
    addAllOf(&part, stops);
    stops.removeIf([](const QWidget* widget) { return !isTabStop(*widget); });
    return stops;
}

QWidget* nextTabStop(QWidget& window, QWidget* focused, bool forwards) {
    QList<QWidget*> all;
    addAllOf(&window, all);
    // A widget that has just left its layout hands the focus on from where it stood.
    while (focused && !all.contains(focused))
        focused = focused->parentWidget();
    const qsizetype here = std::max<qsizetype>(0, all.indexOf(focused));
    for (qsizetype step = 1; step <= all.size(); ++step)
        if (QWidget* widget = all[(here + (forwards ? step : all.size() - step)) % all.size()]; isTabStop(*widget))
            return widget;
    return nullptr;
}

} // namespace lab
