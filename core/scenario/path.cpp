#include "core/scenario/path.h"

#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab {
namespace {

bool isBare(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_' || letter == '-';
}

template <class NeedsNoQuotes>
std::string spell(const Path& path, NeedsNoQuotes plain) {
    Path parts;
    for (const std::string& part : path)
        parts.push_back(!part.empty() && std::ranges::all_of(part, plain) ? part : quotedText(part));
    return joined(parts, ".");
}

Path keyPartsOf(const Path& path, Section section) {
    return {path.begin() + static_cast<std::ptrdiff_t>(std::min(path.size(), ownerLength(section))), path.end()};
}

template <class Map>
void requireName(const Map& known, const std::string& name, std::string_view what) {
    if (!known.contains(name))
        throw InputError(fmt::format("there is no {} \"{}\"{}", what, name, suggestion(name, namesIn(known))));
}

} // namespace

Path operator+(Path head, const Path& tail) {
    head.insert(head.end(), tail.begin(), tail.end());
    return head;
}

bool startsWith(const Path& path, const Path& prefix) {
    return path.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), path.begin());
}

std::string quotedText(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (letter == '"' || letter == '\\')
            result += {'\\', letter};
        else if (letter == '\n')
            result += "\\n";
        else if (code < 0x20 || code == 0x7f)
            result += fmt::format("\\u{:04x}", code);
        else
            result += letter;
    }
    return result + '"';
}

std::string keyText(const Path& path) {
    return spell(path, isBare);
}

std::string pathText(const Path& path) {
    return spell(path, [](char letter) { return isBare(letter) || static_cast<unsigned char>(letter) >= 0x80; });
}

std::string pathText(const Address& address) {
    return pathText(pathOf(address));
}

Path parsePath(std::string_view text) {
    Path path(1);
    bool inQuotes = false;
    bool escaped = false;
    for (const char letter : trimmed(text)) {
        if (!escaped && inQuotes && letter == '\\') {
            escaped = true;
            continue;
        }
        if (!escaped && letter == '"')
            inQuotes = !inQuotes;
        else if (!inQuotes && letter == '.')
            path.emplace_back();
        else
            path.back() += letter;
        escaped = false;
    }
    return path;
}

Path pathOf(const Address& address) {
    const Section section = address.setting->section();
    Path path{std::string(sectionName(section)), address.name, address.other};
    path.resize(ownerLength(section));
    return std::move(path) +
           (address.is(&Traffic::routes) ? Path{"route", address.other} : parsePath(address.setting->key));
}

std::size_t ownerLength(Section section) {
    return section == Section::Run ? 0 : section == Section::Call ? 3 : 2;
}

std::optional<Section> findSection(std::string_view name) {
    for (const Section section : {Section::Traffic, Section::Service, Section::Call, Section::Incident})
        if (sectionName(section) == name)
            return section;
    return std::nullopt;
}

std::optional<Address> findAddress(const Path& path) {
    if (path.empty())
        return std::nullopt;
    const Section section = findSection(path[0]).value_or(Section::Run);
    const Path key = keyPartsOf(path, section);
    if (section == Section::Traffic && !key.empty() && key[0] == "route")
        return key.size() == 2 ? std::optional(addressOf(&Traffic::routes, path[1], key[1])) : std::nullopt;
    const Setting* setting = findSetting(section, pathText(key));
    if (!setting)
        return std::nullopt;
    return Address{setting, section == Section::Run ? "" : path[1], section == Section::Call ? path[2] : ""};
}

std::optional<std::string> pathFault(const Path& path) {
    const Section section = findSection(path.at(0)).value_or(Section::Run);
    const Path key = keyPartsOf(path, section);
    if (key.empty() || (key.size() == 1 && (groupSwitch(section, key[0]) || findSetting(section, key[0]))))
        return std::nullopt;
    std::vector<std::string> known;
    if (section == Section::Run)
        known = {"format",   "title", "about",  "traffic", "service", "call",
                 "incident", "after", "change", "view",    "lesson",  "waive"};
    for (const Setting& setting : settings())
        if (setting.section() == section) {
            known.emplace_back(setting.key);
            if (!setting.group().empty())
                known.emplace_back(setting.group());
        }
    const std::string given = section == Section::Run ? key[0] : pathText(key);
    if (section == Section::Service && findSetting(Section::Call, given))
        return fmt::format("unknown key here; {} belongs to a call, in [call.CALLER.{}]", given, keyText({path[1]}));
    if (section == Section::Call && findSetting(Section::Service, given))
        return fmt::format("unknown key here; {} belongs to a service, in [{}]", given, keyText({"service", path[2]}));
    return "unknown key" + suggestion(given, known);
}

void requireOwner(const System& system, const Address& address) {
    switch (address.setting->section()) {
    case Section::Run:
        return;
    case Section::Traffic:
        requireName(system.traffics, address.name, "traffic");
        break;
    case Section::Service:
        requireName(system.services, address.name, "service");
        break;
    case Section::Incident:
        requireName(system.incidents, address.name, "incident");
        break;
    case Section::Call:
        if (!system.traffics.contains(address.name))
            requireName(system.services, address.name, "service or traffic");
        break;
    }
    if (address.setting->section() == Section::Call || address.is(&Traffic::routes))
        requireName(system.services, address.other, "service");
}

Address parseAddress(const System& system, std::string_view text) {
    const Path path = parsePath(text);
    const std::optional<Address> address = findAddress(path);
    if (!address)
        throw InputError(
            pathFault(path).value_or("this is not a whole path; one looks like call.orders.shipping.read_timeout"));
    requireOwner(system, *address);
    return *address;
}

} // namespace lab
