#pragma once

#include "core/analysis/summary.h"
#include "core/analysis/sweep.h"

namespace lab {

struct Cell {
    std::string text{};
    bool isNumber = false;
    bool hasFigures = false; ///< Among its words, and they take the decimal mark too.

    Cell() = default;
    Cell(std::string words) : text(std::move(words)) {}
    Cell(std::string_view words) : text(words) {}
    Cell(const char* words) : text(words) {}
    /// Of a figure that is rounded already.
    static Cell number(Metric::Figure figure);
    static Cell figure(const Metric& metric, Metric::Figure figure, int decimals = 3);
    /// A setting's cell, which holds a number or a word such as "none".
    static Cell numberOrWord(const std::string& text);
    static Cell phrase(const std::string& text);
};

/// Any table on its way out of the program.
struct Sheet {
    std::vector<std::string> header;
    std::vector<std::vector<Cell>> rows{};
};

Sheet sheetOf(const Comparison& table, int decimals = 3);
Sheet sheetOf(const Summary& summary);
Sheet sheetOf(const Sweep& sweep, const std::vector<SweepPoint>& points);

/// With either mark, no figure has exactly three decimals, since a reader used to the other would take them for
/// thousands.
enum class DecimalMark : std::uint8_t { Point, Comma };

/// RFC 4180 in UTF-8, with semicolons between the cells if the mark is a comma. Text that a spreadsheet would run or
/// convert gets a leading apostrophe, and a table with any character beyond ASCII gets the byte order mark that Excel
/// needs to read it.
std::string toCsv(const Sheet& sheet, DecimalMark mark = DecimalMark::Point);
/// For pasting into a spreadsheet.
std::string toTabSeparated(const Sheet& sheet, DecimalMark mark = DecimalMark::Point);
/// For pasting into a document.
std::string toHtmlTable(const Sheet& sheet, DecimalMark mark = DecimalMark::Point);
std::string toAlignedText(const Sheet& sheet, DecimalMark mark = DecimalMark::Point);
/// What a cell shows in any of those, and in a report.
std::string textOf(const Cell& cell, DecimalMark mark = DecimalMark::Point);
/// A list with one object for each row. An empty cell is null.
std::string toJson(const Sheet& sheet);

} // namespace lab
