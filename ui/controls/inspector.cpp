#include "ui/controls/inspector.h"

#include "core/analysis/effect.h"
#include "core/scenario/structure_edits.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/document/qt_text.h"

#include <QCheckBox>

namespace lab {
namespace {

/// What the system is, as against what one does to protect it.
bool isDesign(const Address& address) {
    return address.setting->isWorld() || address.has(Trait::Capacity);
}

/// Each traffic that reaches the caller, and whether it makes this call.
std::vector<std::pair<std::string, bool>> usersOf(const System& system, const Link& link) {
    std::vector<std::pair<std::string, bool>> users;
    for (const auto& entry : system.traffics)
        if (std::ranges::count(servicesReached(system, entry.first), link.caller) > 0)
            users.emplace_back(entry.first,
                               std::ranges::count(calleesOf(system.route(entry.first, link.caller)), link.callee) > 0);
    return users;
}

} // namespace

Inspector::Inspector(Session& session) : session_(session), layout_(new QVBoxLayout(this)) {
    setObjectName("inspector");
    layout_->setContentsMargins({});
    layout_->setSpacing(3);
}

QString Inspector::titleOf(const Selection& selection) {
    if (selection.section == Section::Run)
        return tr("The run");
    if (selection.section == Section::Call)
        return tr("Call %1 → %2").arg(toQt(selection.name), toQt(selection.other));
    const QString kind = selection.section == Section::Traffic   ? tr("Traffic")
                         : selection.section == Section::Service ? tr("Service")
                                                                 : tr("Incident");
    return kind + ": " + toQt(selection.name);
}

void Inspector::inspect(const Selection& selection) {
    const bool editing = session_.isEditing();
    const System& base = session_.document.scenario().system;
    std::vector<Address> addresses =
        settingsOf(editing ? base : session_.shown(), selection.section, selection.name, selection.other);
    const Link link{selection.name, selection.other};
    const auto users = editing && selection.section == Section::Call && !isOnlyAFallback(base, link) &&
                               !isOnlyAFallback(session_.shown(), link)
                           ? usersOf(base, link)
                           : decltype(users_)();
    if (addresses == addresses_ && editing == editing_ && users == users_)
        return;
    addresses_ = addresses;
    editing_ = editing;
    users_ = users;
    clearLayout(*layout_);
    addUsersOfCall(link);
    const auto first = [&](const Address& address) {
        return editing ? isDesign(address) : !address.setting->isWorld();
    };
    std::ranges::stable_partition(
        addresses, [](const Address& address) { return address.is(&Traffic::to) || address.is(&Traffic::routes); });
    std::ranges::stable_partition(addresses, first);
    for (std::size_t index = 0; index < addresses.size(); ++index) {
        const Address& address = addresses[index];
        const bool design = editing && isDesign(address);
        if (index == 0 || first(address) != first(addresses[index - 1]))
            layout_->addWidget(
                noteLabel(design || address.setting->isWorld() ? tr("IN BOTH WORLDS") : tr("DEFENCES, IN AFTER ONLY")));
        layout_->addWidget(SettingControl::create(
            session_, address, {design ? SettingControl::Role::Design : SettingControl::Role::Play, false}));
        if (address.is(&Service::latency))
            layout_->addWidget(
                button(tr("Latency from a file…"), "latency from file", this, [this, name = selection.name] {
                    ImportDialog::openFor(session_, name, window())->chooseFile();
                }));
    }
    emit rebuilt();
}

void Inspector::addUsersOfCall(const Link& link) {
    if (!users_.empty())
        layout_->addWidget(noteLabel(tr("MADE FOR")));
    for (const auto& [traffic, makesIt] : users_) {
        auto* box = new QCheckBox(asMenuText(toQt(traffic).left(30)));
        box->setObjectName("made for " + toQt(traffic));
        box->setChecked(makesIt);
        connect(box, &QCheckBox::clicked, this, [this, box, link, name = traffic](bool wanted) {
            const bool done =
                session_.edit(tr("change the route of %1").arg(toQt(name)),
                              [&](const ScenarioFile& file) { return withCallInRoute(file, name, link, wanted); });
            box->setChecked(done == wanted);
        });
        layout_->addWidget(box);
    }
}

} // namespace lab
