#pragma once

#include "core/scenario/input_error.h"
#include "core/scenario/path.h"

#include <toml++/toml.h>

namespace lab {

/// Parses within the stated limits. Nodes know their lines for as long as they are not copied.
toml::table parseToml(std::string_view text);

int lineOf(const toml::node& node);
[[noreturn]] void refuse(const toml::node& node, const Path& path, const std::string& cause);

/// Runs `read`, and gives any error that has no place yet this node's.
template <class Read>
auto readAt(const toml::node& node, const Path& path, Read read) {
    try {
        return read();
    } catch (const InputError& error) {
        if (error.place().line > 0)
            throw;
        refuse(node, path, error.cause());
    }
}

// Each refuses a node of another type. toml++'s own value_or would hide the mistake.
const toml::table& readTable(const toml::node& node);
const toml::array& readList(const toml::node& node);
std::string readText(const toml::node& node);
double readNumber(const toml::node& node);
bool readSwitch(const toml::node& node);
Time readDuration(const toml::node& node);
Value readValue(const Setting& setting, const toml::node& node);

/// A table with a fixed set of keys. It refuses any other, and its errors name the key and line.
class Record {
public:
    Record(const toml::node& node, Path path, const std::vector<std::string>& keys);

    const toml::node* find(const std::string& key) const { return table_->get(key); }
    Path pathTo(const std::string& key) const { return path_ + Path{key}; }

    template <class Read>
    auto required(const std::string& key, Read read) const {
        if (!find(key))
            refuse(*table_, pathTo(key), "this key is missing");
        return readAt(*find(key), pathTo(key), [&] { return read(*find(key)); });
    }

    template <class Read, class Result = std::invoke_result_t<Read, const toml::node&>>
    Result optional(const std::string& key, Read read, Result absent = {}) const {
        return find(key) ? required(key, read) : std::move(absent);
    }

    /// Reads each item of a list; a missing list is empty.
    template <class Read>
    auto each(const std::string& key, Read read) const {
        return optional(key, [&](const toml::node& list) {
            std::vector<std::invoke_result_t<Read, const toml::node&>> items;
            for (const toml::node& item : readList(list))
                items.push_back(readAt(item, pathTo(key), [&] { return read(item); }));
            return items;
        });
    }

private:
    const toml::table* table_;
    Path path_;
};

} // namespace lab
