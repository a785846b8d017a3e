#include "ui/map/map_editor.h"

#include "core/scenario/structure_edits.h"
#include "ui/document/qt_text.h"

namespace lab {

bool MapEditor::make(const QString& label, const Selection& made, const Document::Edit& edit) {
    const bool done = session_.edit(label, edit);
    if (done)
        session_.select(made);
    return done;
}

bool MapEditor::addService() {
    const std::string name = freeName(system(), "service");
    return make(tr("add a service"), {Section::Service, name},
                [&](const ScenarioFile& file) { return withService(file, name); });
}

bool MapEditor::addTraffic() {
    const std::string name = freeName(system(), "traffic");
    const std::string entry = system().traffics.begin()->second.to;
    return make(tr("add traffic"), {Section::Traffic, name},
                [&](const ScenarioFile& file) { return withTraffic(file, name, entry); });
}

bool MapEditor::addCallee(const std::string& caller) {
    const std::string name = freeName(system(), "service");
    return make(tr("add a service"), {Section::Service, name},
                [&](const ScenarioFile& file) { return withCall(withService(file, name), {caller, name}); });
}

void MapEditor::addIncident() {
    const std::string name = freeName(system(), "incident");
    const std::string service = session_.serviceInFocus();
    const Time from = roundedDuration(system().duration / 5, 1);
    make(tr("add an incident"), {Section::Incident, name}, [&](const ScenarioFile& file) {
        return withIncident(file, name, service, {from, std::max<Time>(1, 4 * from)});
    });
}

void MapEditor::connect(const Link& link) {
    make(tr("add a call"), {Section::Call, link.caller, link.callee},
         [&](const ScenarioFile& file) { return withCall(file, link); });
}

void MapEditor::move(const std::string& name, QPointF centre) {
    session_.edit(tr("move %1").arg(toQt(name)),
                  [&](const ScenarioFile& file) { return withPosition(file, name, centre.x(), centre.y()); });
}

void MapEditor::rename(const Selection& thing, const std::string& name) {
    make(tr("rename %1").arg(toQt(thing.name)), {thing.section, name}, [&](const ScenarioFile& file) {
        requireOwner(file.scenario.system,
                     {&*std::ranges::find(settings(), thing.section, &Setting::section), thing.name});
        return withRenamed(file, thing.section, thing.name, name);
    });
}

bool MapEditor::duplicateSelection() {
    const Selection thing = session_.selection();
    const std::string name = freeName(system(), thing.name);
    return !thing.isEmpty() && thing.section != Section::Call &&
           make(tr("duplicate %1").arg(toQt(thing.name)), {thing.section, name},
                [&](const ScenarioFile& file) { return withDuplicate(file, thing.section, thing.name, name); });
}

void MapEditor::deleteSelection() {
    const Selection thing = session_.selection();
    if (thing.section == Section::Call)
        session_.edit(tr("delete a call"),
                      [&](const ScenarioFile& file) { return withoutCall(file, {thing.name, thing.other}); });
    else if (!thing.isEmpty())
        session_.edit(tr("delete %1").arg(toQt(thing.name)),
                      [&](const ScenarioFile& file) { return without(file, thing.section, thing.name); });
}

} // namespace lab
