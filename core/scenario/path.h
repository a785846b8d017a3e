#pragma once

#include "core/scenario/settings.h"

namespace lab {

/// The parts of a dotted key, without their quotes.
using Path = std::vector<std::string>;

Path operator+(Path head, const Path& tail);
bool startsWith(const Path& path, const Path& prefix);

/// A TOML string, quotes included.
std::string quotedText(std::string_view text);
/// As a file must spell it: `service."envío".threads`.
std::string keyText(const Path& path);
/// As the table and the command line spell it, where accents need no quotes.
std::string pathText(const Path& path);
std::string pathText(const Address& address);
Path parsePath(std::string_view text);

Path pathOf(const Address& address);
/// How many leading parts name the thing that a section's settings belong to.
std::size_t ownerLength(Section section);
std::optional<Section> findSection(std::string_view name);
/// The setting at this path, whether or not the thing it names exists.
std::optional<Address> findAddress(const Path& path);
/// Says which part of a path that leads to no setting is wrong. Nothing, if it is only incomplete.
std::optional<std::string> pathFault(const Path& path);
/// Throws unless the things that the address names are in the system.
void requireOwner(const System& system, const Address& address);
/// A setting of something in this system, from the text that a user typed.
Address parseAddress(const System& system, std::string_view text);

template <class Map>
std::vector<std::string> namesIn(const Map& map) {
    std::vector<std::string> names;
    names.reserve(map.size());
    for (const auto& entry : map)
        names.push_back(entry.first);
    return names;
}

} // namespace lab
