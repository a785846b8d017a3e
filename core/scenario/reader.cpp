#include "core/scenario/reader.h"

#include "core/scenario/outline.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"
#include "core/scenario/toml_values.h"
#include "core/scenario/validation.h"

#include <algorithm>
#include <fmt/format.h>
#include <functional>

namespace lab {
namespace {

class Reader {
public:
    explicit Reader(std::string text) : root_(parseToml(text)) { file_.text = std::move(text); }

    ScenarioFile read(bool checked) {
        readFormat();
        declare(Section::Service, system().services, limits::services);
        declare(Section::Traffic, system().traffics, limits::traffics);
        declare(Section::Incident, system().incidents, limits::incidents);
        for (const auto& [key, node] : root_) {
            const Path path{std::string(key.str())};
            readAt(node, path, [&, &value = node] { readTopLevel(path, value); });
        }
        for (const std::string& name : namesIn(system().incidents))
            if (!root_["incident"][name]["kind"])
                refuse(nodeAt({"incident", name}), {"incident", name}, "an incident needs a kind, such as \"slow\"");
        if (const std::optional<Fault> fault = checked ? findFault(file_.scenario, written_) : std::nullopt)
            refuse(nodeAt(fault->path), fault->path, fault->cause);
        return std::move(file_);
    }

private:
    using Take = std::function<void(const Address&, const Value&)>;

    System& system() { return file_.scenario.system; }

    void readFormat() const {
        const toml::node* node = root_.get("format");
        if (!node)
            refuse(root_, {"format"},
                   fmt::format("this key is missing; a scenario starts with format = {}", formatVersion));
        const double version = readAt(*node, {"format"}, [&] { return readNumber(*node); });
        if (version > formatVersion)
            refuse(*node, {"format"},
                   fmt::format("this file has format {}, and this Timeout Lab reads up to {}; it needs a newer release",
                               version, formatVersion));
        if (version != formatVersion)
            refuse(*node, {"format"}, fmt::format("there is no format {}", version));
    }

    /// Names come first, because tables iterate in alphabetical order and any setting may mention any name.
    template <class Map>
    void declare(Section section, Map& things, std::size_t limit) {
        const std::string key(sectionName(section));
        const toml::node* node = root_.get(key);
        if (!node)
            return;
        readAt(*node, {key}, [&] {
            if (readTable(*node).size() > limit)
                throw InputError(fmt::format("there are {}, past the limit of {}", readTable(*node).size(), limit));
            for (const auto& entry : readTable(*node))
                things[std::string(entry.first.str())];
        });
    }

    void readTopLevel(const Path& path, const toml::node& node) {
        const std::string& key = path[0];
        if (key == "title")
            file_.title = readText(node);
        else if (key == "about")
            file_.about = readText(node);
        else if (key == "after")
            readAfter(node);
        else if (key == "change")
            readChanges(node);
        else if (key == "view")
            readView(node);
        else if (key == "waive")
            readWaivers(node);
        else if (key == "lesson")
            readCoursework(node);
        else if (key != "format")
            walk(node, {}, path, [&](const Address& address, const Value& value) { setInBefore(address, value); });
    }

    void setInBefore(const Address& address, const Value& value) {
        for (const Address& rival : rivalsOf(address)) {
            if (value != noneOf(*address.setting) && valueAt(system(), rival) != noneOf(*rival.setting))
                throw InputError(fmt::format("{} is set too; keep one of the two", rival.setting->key));
        }
        assign(system(), address, value);
        written_.push_back(address);
    }

    void readAfter(const toml::node& node) {
        walk(node, {"after"}, {}, [&](const Address& address, const Value& value) {
            if (address.setting->isWorld())
                throw InputError("this is a world setting, the same in Before and After; move it out of [after]");
            file_.scenario.after.push_back({address, value});
        });
    }

    void readChanges(const toml::node& node) {
        if (!node.is_array())
            throw InputError("each change starts with [[change]], in double brackets");
        if (readList(node).size() > limits::changes)
            throw InputError(fmt::format("there are more than the limit of {} changes", limits::changes));
        for (const toml::node& item : readList(node)) {
            const Record record(item, {"change"}, {"at", "set", "restart"});
            Change change{record.required("at", readDuration), {}, record.optional("restart", readText)};
            if (change.at == never)
                refuse(item, {"change", "at"}, "a change needs a time");
            if (const toml::node* sets = record.find("set"))
                walk(*sets, {"change", "set"}, {}, [&](const Address& address, const Value& value) {
                    if (address.has(Trait::FixedForRun))
                        throw InputError("this setting cannot change during a run");
                    change.sets.push_back({address, value});
                });
            if (change.sets.empty() == change.restart.empty())
                refuse(item, {"change"}, "a change has either set.PATH or restart");
            file_.scenario.changes.push_back(std::move(change));
        }
    }

    void readWaivers(const toml::node& node) {
        if (!node.is_array())
            throw InputError("each waiver starts with [[waive]], in double brackets");
        for (const toml::node& item : readList(node)) {
            const Record record(item, {"waive"}, {"rule", "where", "reason"});
            file_.waivers.push_back({record.required("rule", readText), record.optional("where", readText),
                                     record.required("reason", readText)});
            if (trimmed(file_.waivers.back().reason).empty())
                refuse(item, {"waive", "reason"}, "a waiver needs a reason");
        }
    }

    void readView(const toml::node& node) {
        const Record record(node, {"view"}, {"sliders", "from_playhead", "pool", "traffic", "position"});
        View& view = file_.view;
        const auto nameOf = [&](SettingName ofThing) {
            return [this, ofThing](const toml::node& name) {
                requireOwner(system(), addressOf(ofThing, readText(name)));
                return readText(name);
            };
        };
        view.sliders =
            record.each("sliders", [&](const toml::node& path) { return parseAddress(system(), readText(path)); });
        view.fromPlayhead = record.optional("from_playhead", readSwitch);
        view.pool = record.optional("pool", nameOf(&Service::threads));
        view.traffic = record.optional("traffic", nameOf(&Traffic::to));
        view.positions = record.optional("position", [](const toml::node& table) {
            decltype(View::positions) positions;
            for (const auto& [name, point] : readTable(table)) {
                const toml::array& pair = readList(point);
                if (pair.size() != 2 || std::abs(readNumber(pair[0])) > 1e6 || std::abs(readNumber(pair[1])) > 1e6)
                    throw InputError("a position is [x, y], each within a million of zero");
                positions[std::string(name.str())] = {readNumber(pair[0]), readNumber(pair[1])};
            }
            return positions;
        });
    }

    void readCoursework(const toml::node& node) {
        const Record record(node, {"lesson"}, {"name", "edition", "step", "furthest", "answers"});
        Coursework& work = file_.coursework;
        work.lesson = record.required("name", readText);
        work.edition = record.optional("edition", readText);
        const auto stepNumber = [](const toml::node& number) {
            return static_cast<std::int64_t>(std::clamp(readNumber(number), 0.0, 1e6));
        };
        work.step = record.optional("step", stepNumber);
        work.furthest = record.optional("furthest", stepNumber, work.step);
        work.answers = record.optional("answers", [](const toml::node& table) {
            decltype(Coursework::answers) answers;
            for (const auto& [key, answer] : readTable(table))
                answers[std::string(key.str())] = readText(answer);
            return answers;
        });
    }

    /// Finds the settings below a node, however the file mixes headers, dotted keys and inline tables.
    void walk(const toml::node& node, const Path& prefix, const Path& path, const Take& take) {
        readAt(node, prefix + path, [&] {
            if (const std::optional<Address> address = findAddress(path)) {
                requireOwner(system(), *address);
                take(*address, readValue(*address->setting, node));
                return;
            }
            if (const auto fault = path.empty() ? std::nullopt : pathFault(path))
                throw InputError(*fault);
            if (const Setting* onOff = path.size() == 4 ? groupSwitch(Section::Call, path[3]) : nullptr) {
                const Path switchPath = pathOf({onOff, path[1], path[2]});
                if (node.is_string() && lowered(readText(node)) == "none") {
                    walk(node, prefix, switchPath, take);
                    return;
                }
                if (prefix.empty() && !readTable(node).contains(switchPath.back()))
                    throw InputError(fmt::format("it needs {}", switchPath.back()));
            }
            for (const auto& [key, child] : readTable(node))
                walk(child, prefix, path + Path{std::string(key.str())}, take);
        });
    }

    /// The deepest node that the file has along a path.
    const toml::node& nodeAt(const Path& path) const {
        const toml::node* node = &root_;
        for (const std::string& part : path) {
            const toml::node* child = nullptr;
            if (const toml::table* table = node->as_table())
                child = table->get(part);
            else if (const toml::array* list = node->as_array())
                child = list->get(static_cast<std::size_t>(parseNumber(part).value_or(1) - 1));
            if (!child)
                break;
            node = child;
        }
        return *node;
    }

    toml::table root_;
    ScenarioFile file_;
    std::vector<Address> written_; ///< The settings of Before that the file holds.
};

} // namespace

ScenarioFile readScenario(std::string text) {
    return Reader(std::move(text)).read(true);
}

Scenario readDraft(std::string text) {
    return Reader(std::move(text)).read(false).scenario;
}

bool startsLikeScenario(std::string_view text) {
    bool startsLine = true;
    int depth = 0;
    for (Token token = nextToken(text, 0); token.kind != Token::Kind::End; token = nextToken(text, token.span.end)) {
        const std::string_view word = token.span.in(text);
        const bool blank = token.kind == Token::Kind::Newline || token.kind == Token::Kind::Comment;
        if (startsLine && !blank && depth == 0) {
            const std::string_view next = nextToken(text, token.span.end).span.in(text);
            if (word == "format" || (next != "=" && next != "."))
                return word == "format" && next == "=";
        }
        depth += word == "[" || word == "{" ? 1 : word == "]" || word == "}" ? -1 : 0;
        startsLine = blank;
    }
    return false;
}

} // namespace lab
