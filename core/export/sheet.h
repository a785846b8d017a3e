#pragma once

#include "core/analysis/sweep.h"

namespace lab {

struct Cell {
    std::string text{};
    bool isNumber = false;

    Cell() = default;
    Cell(std::string words) : text(std::move(words)) {}
    Cell(std::string_view words) : text(words) {}
    Cell(const char* words) : text(words) {}
    static Cell number(Metric::Figure figure);
    /// A setting's cell, which holds a number or a word such as "none".
    static Cell numberOrWord(const std::string& text);
};

/// Any table on its way out of the program.
struct Sheet {
    std::vector<std::string> header;
    std::vector<std::vector<Cell>> rows{};
};

Sheet sheetOf(const Comparison& table);
Sheet sheetOf(const Sweep& sweep, const std::vector<SweepPoint>& points);

/// RFC 4180 in UTF-8. Text that a spreadsheet would run or convert gets a leading apostrophe, and a table with any
/// character beyond ASCII gets the byte order mark that Excel needs to read it.
std::string toCsv(const Sheet& sheet);
/// For pasting into a spreadsheet.
std::string toTabSeparated(const Sheet& sheet);
std::string toAlignedText(const Sheet& sheet);
/// A list with one object for each row. An empty cell is null.
std::string toJson(const Sheet& sheet);

} // namespace lab
