#pragma once

#include "core/scenario/duration.h"

#include <vector>

namespace lab::latency {

/// The shape of a table, worked out from its first rows.
struct TableLayout {
    explicit TableLayout(std::string_view head);

    char separator = ',';
    std::size_t rowsToSkip = 0; ///< Titles and the header. Blank rows do not count.
    bool hasHeader = false;
    std::vector<std::string> names;
    std::vector<std::optional<Time>> units; ///< From a row of their own under the header.
    std::vector<std::vector<std::string>> sampleRows;

    /// The first of these names that a column has, ignoring case and punctuation.
    std::optional<std::size_t> find(std::initializer_list<std::string_view> wanted) const;
    bool isNumeric(std::size_t column) const;
};

} // namespace lab::latency
