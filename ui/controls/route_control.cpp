#include "ui/controls/route_control.h"

#include "ui/document/qt_text.h"

#include <QApplication>
#include <QCheckBox>
#include <QToolButton>

namespace lab {

RouteControl::RouteControl(Session& owner, const Address& setting, Options options)
    : SettingControl(owner, setting, options) {
    auto* list = new QWidget;
    rows_ = new QVBoxLayout(list);
    rows_->setContentsMargins(8, 0, 0, 0);
    rows_->setSpacing(1);
    arrange(nullptr, list);
}

void RouteControl::display(const Value& value) {
    entries_.clear();
    for (const auto& step : std::get<Route>(value))
        for (const std::string& callee : step)
            entries_.push_back({callee, true, &callee != &step.front()});
    // A lesson teaches the order of calls. Leaving one out would be no answer.
    const std::string& caller = address().is(&Traffic::routes) ? address().other : address().name;
    for (const Link& link :
         session().course.lesson() ? std::vector<Link>() : Graph(session().document.scenario()).links)
        if (link.caller == caller && std::ranges::count(entries_, link.callee, &Entry::callee) == 0)
            entries_.push_back({link.callee, false});
    if (entries_ == shown_)
        return;
    shown_ = entries_;
    const QWidget* focused = QApplication::focusWidget();
    const QString focusedName = focused && isAncestorOf(focused) ? focused->objectName() : QString();
    clearLayout(*rows_);
    for (std::size_t index = 0; index < entries_.size(); ++index)
        addRow(index);
    if (entries_.empty())
        rows_->addWidget(noteLabel(tr("None. Make one on the Map, with Edit system.")));
    if (QWidget* again = focusedName.isEmpty() ? nullptr : findChild<QWidget*>(focusedName))
        again->setFocus();
}

void RouteControl::addRow(std::size_t index) {
    const Entry& entry = entries_[index];
    const QString callee = toQt(entry.callee);
    auto* made = new QCheckBox(asMenuText(fontMetrics().elidedText(callee, Qt::ElideRight, 120)));
    made->setObjectName("make " + callee);
    made->setChecked(entry.made);
    made->setEnabled(!session().course.lesson());
    connect(made, &QCheckBox::clicked, this,
            [this, index](bool on) { revise([&](auto& entries) { entries.at(index).made = on; }); });
    QHBoxLayout* row = rowOf({made, nullptr});
    rows_->addLayout(row);
    if (!entry.made || index == 0)
        return;
    auto* parallel = new QCheckBox(tr("parallel"));
    parallel->setObjectName("parallel " + callee);
    parallel->setToolTip(tr("Made at the same time as the call above"));
    parallel->setChecked(entry.withPrevious);
    connect(parallel, &QCheckBox::clicked, this,
            [this, index](bool on) { revise([&](auto& entries) { entries.at(index).withPrevious = on; }); });
    auto* earlier = new QToolButton;
    earlier->setObjectName("earlier " + callee);
    earlier->setArrowType(Qt::UpArrow);
    earlier->setAccessibleName(tr("Call %1 earlier").arg(callee));
    earlier->setToolTip(tr("Call it earlier"));
    earlier->setFixedSize(20, 20);
    connect(earlier, &QToolButton::clicked, this, [this, index] {
        revise([&](auto& entries) { std::swap(entries.at(index).callee, entries.at(index - 1).callee); });
    });
    row->addWidget(parallel);
    row->addWidget(earlier);
}

void RouteControl::revise(const std::function<void(std::vector<Entry>&)>& change) {
    std::vector<Entry> entries = entries_;
    change(entries);
    Route route;
    for (const Entry& entry : entries) {
        if (entry.made && (route.empty() || !entry.withPrevious))
            route.emplace_back();
        if (entry.made)
            route.back().push_back(entry.callee);
    }
    shown_.reset();
    commit(route);
    refresh();
}

} // namespace lab
