#include "ui/controls/setting_control.h"

#include "core/analysis/effect.h"
#include "core/analysis/plain_words.h"
#include "core/scenario/input_error.h"
#include "core/scenario/structure_edits.h"
#include "ui/controls/route_control.h"
#include "ui/controls/scalar_control.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QCheckBox>
#include <QEvent>
#include <fmt/format.h>

namespace lab {
namespace {

/// What the commonest settings do, for someone who does not know their names yet.
QString plainTitleOf(const System& system, const Address& address) {
    const auto incident = system.incidents.find(address.name);
    if (address.setting->section() == Section::Incident)
        return address.is(&Incident::latency) && incident != system.incidents.end()
                   ? SettingControl::tr("%1, when slow, takes").arg(toQt(incident->second.service))
                   : QString();
    return toQt(fmt::format(fmt::runtime(address.setting->inPlainWords), address.name, address.other));
}

class SwitchControl : public SettingControl {
public:
    SwitchControl(Session& owner, const Address& setting, Options options) : SettingControl(owner, setting, options) {
        box_->setAccessibleName(title());
        connect(box_, &QCheckBox::clicked, this, [this](bool on) { commit(on); });
        arrange(box_, nullptr);
    }

private:
    void display(const Value& value) override {
        box_->setChecked(std::get<bool>(value));
        box_->setText(box_->isChecked() ? SettingControl::tr("on") : SettingControl::tr("off"));
    }

    QCheckBox* box_ = new QCheckBox;
};

/// For a choice, or the name of a service or traffic.
class ListControl : public SettingControl {
public:
    ListControl(Session& owner, const Address& setting, Options options) : SettingControl(owner, setting, options) {
        connect(box_, &QComboBox::activated, this, [this](int index) {
            commit(address().setting->type() == ValueType::Choice      ? Value(std::int64_t{index})
                   : index == 0 && address().setting->range.allowsNone ? noneOf(*address().setting)
                                                                       : Value(box_->itemText(index).toStdString()));
        });
        arrange(box_, nullptr);
    }

private:
    void display(const Value& value) override {
        const auto* name = std::get_if<std::string>(&value);
        QStringList items = toQt(!name                              ? address().setting->range.choices
                                 : address().is(&Incident::traffic) ? namesIn(system().traffics)
                                                                    : namesIn(system().services));
        if (name && address().setting->range.allowsNone) {
            items.removeAll(toQt(address().name));
            items.removeAll(toQt(address().other));
            if (address().is(&Service::partOf))
                items.removeIf(
                    [&](const QString& item) { return system().hostOf(item.toStdString()) != item.toStdString(); });
            items.prepend(SettingControl::tr("none"));
        }
        box_->setItems(items);
        box_->setCurrentIndex(static_cast<int>(name ? std::max<qsizetype>(0, items.indexOf(toQt(*name)))
                                                    : std::get<std::int64_t>(value)));
    }

    QString remark() const override {
        const QStringList budgets{SettingControl::tr("It pays no heed to the deadline."),
                                  SettingControl::tr("Reads are cut to the time left."),
                                  SettingControl::tr("All work stops at the deadline.")};
        return address().is(&Service::budget) ? budgets.value(box_->currentIndex()) : QString();
    }

    ComboBox* box_ = new ComboBox(title(), 11);
};

} // namespace

SettingControl* SettingControl::create(Session& session, const Address& address, Options options) {
    SettingControl* control = nullptr;
    if (address.setting->isScalar())
        control = new ScalarControl(session, address, options);
    else if (address.setting->type() == ValueType::Calls)
        control = new RouteControl(session, address, options);
    else if (address.setting->type() == ValueType::Switch)
        control = new SwitchControl(session, address, options);
    else
        control = new ListControl(session, address, options);
    control->refresh();
    return control;
}

SettingControl::SettingControl(Session& session, Address address, Options options)
    : session_(session), address_(std::move(address)), role_(options.role), namesOwner_(options.namesOwner),
      title_(options.namesOwner ? toQt(distinctLabelOf(session.shown(), Graph(session.document.scenario()), address_))
             : address_.is(&Traffic::routes) ? tr("route through %1").arg(toQt(address_.other))
             : address_.has(Trait::BetweenHosts) &&
                     Graph(session.document.scenario()).hostLinks.contains({address_.name, address_.other})
                 ? tr("%1, for all of %2").arg(toQt(address_.setting->label), toQt(address_.other))
                 : toQt(address_.setting->label)) {
    setObjectName(toQt(pathText(address_)));
    setToolTip(asRichText(toQt(address_.setting->help) + "\n" + objectName()));
    hint_->setFont(scaledFont(font(), 0.86));
    hint_->setObjectName("hint");
    connect(&session.document, &Document::changed, this, [this] { showError({}); });
    connect(&session, &Session::shownChanged, this, &SettingControl::refresh);
    connect(&session.course, &Course::locksChanged, this, &SettingControl::refresh);
    connect(&session.insights, &Insights::changed, this, &SettingControl::refresh);
    connect(&session.runner, &Runner::resultsChanged, this, &SettingControl::updateHint);
}

void SettingControl::arrange(QWidget* beside, QWidget* below) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    // The course's own term stands under the plain words, since students must learn it.
    const QString plain = namesOwner_ ? plainTitleOf(session_.shown(), address_) : QString();
    const bool inBoth = namesOwner_ && address_.setting->isWorld();
    auto* titles = new QVBoxLayout;
    titles->setSpacing(0);
    titles->addWidget(plainLabel(namesOwner_ ? capitalised(plain.isEmpty() ? title_ : plain) : title_, true));
    if (!plain.isEmpty() || inBoth)
        titles->addWidget(noteLabel(!inBoth           ? title_
                                    : plain.isEmpty() ? tr("in both worlds")
                                                      : tr("incident “%1”, in both worlds").arg(toQt(address_.name))));
    QHBoxLayout* row = rowOf({});
    row->addLayout(titles);
    row->setStretch(0, 1);
    if (beside)
        row->addWidget(beside);
    layout->addLayout(row);
    if (below)
        layout->addWidget(below);
    layout->addWidget(hint_);
}

bool SettingControl::isAlive() const {
    try {
        requireOwner(system(), address_);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

const System& SettingControl::system() const {
    return isDesign() ? session_.document.scenario().system : session_.shown();
}

void SettingControl::commit(const Value& value) {
    error_.clear();
    if (!isAlive())
        return;
    if (address_.is(&Service::partOf)) {
        session_.makePart(address_.name, std::get<std::string>(value));
    } else if (isDesign() || (address_.is(&Incident::kind) && session_.changeTime() == 0)) {
        session_.edit(tr("change %1").arg(toQt(labelOf(address_))),
                      [&](const ScenarioFile& file) { return withDesign(file, address_, value); });
    } else {
        session_.change(address_, value);
    }
}

void SettingControl::showError(const QString& message) {
    if (message != std::exchange(error_, message))
        updateHint();
}

void SettingControl::refresh() {
    if (!isAlive())
        return;
    setEnabled(session_.course.whyLocked(address_).isEmpty());
    display(valueAt(system(), address_));
    updateHint();
}

void SettingControl::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && layout())
        updateHint();
}

void SettingControl::updateHint() {
    if (!isAlive())
        return;
    const Theme theme(palette());
    const Results* results = session_.results();
    QString why = session_.course.whyLocked(address_);
    if (why.isEmpty() && session_.table().healthy && address_.setting->section() == Section::Incident)
        why = tr("No effect on a healthy day.");
    if (why.isEmpty() && session_.table().trial && address_.setting->section() == Section::Incident)
        why = tr("No effect while a trial plays.");
    if (why.isEmpty())
        why = warning();
    if (why.isEmpty() && !session_.course.hidesFuture())
        why = toQt(whyInert(session_.table().trial ? session_.played().finalAfter() : system(), address_));
    // A timeout that never fires may be just right, so that is said without alarm.
    const QColor colour = why.isEmpty() ? theme.faint : theme.warning;
    if (why.isEmpty() && results && results->request.scenario == session_.document.scenario() &&
        !session_.course.hidesFuture())
        why = toQt(whyIdle(system(), address_, results->of(Side::After).run(), results->graph));
    else if (why.isEmpty() && error_.isEmpty() && session_.isDragging())
        return;
    if (!error_.isEmpty())
        hint_->setMessage(error_, theme.bad);
    else
        hint_->setMessage(why.isEmpty() ? remark() : why, colour);
    // A slider keeps its line even when it is empty, so that nothing moves under the pointer during a drag.
    hint_->setVisible(address_.setting->isScalar() || !hint_->text().isEmpty());
}

} // namespace lab
