#include "core/latency/table_layout.h"

#include "core/latency/cell_number.h"
#include "core/latency/csv_rows.h"
#include "core/latency/formats.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <map>

namespace lab::latency {
namespace {

using Row = std::vector<std::string>;

bool isNumber(const std::string& cell) {
    return splitNumber(cell).has_value();
}

bool hasNumber(const Row& row) {
    return std::ranges::any_of(row, isNumber);
}

std::size_t filledCells(const Row& row) {
    return row.size() - static_cast<std::size_t>(std::ranges::count(row, ""));
}

std::vector<Row> rowsOf(std::string_view head, char separator) {
    std::vector<Row> rows;
    CsvRows parser(separator, [&](CsvRows::Row row, int) { rows.emplace_back(row.begin(), row.end()); });
    parser.feed(head);
    parser.finish();
    return rows;
}

/// The commonest value of `measure` among rows that hold a number.
template <class Measure>
std::size_t commonest(const std::vector<Row>& rows, Measure measure) {
    std::map<std::size_t, int> votes;
    for (const Row& row : rows)
        if (hasNumber(row))
            ++votes[measure(row)];
    return votes.empty() ? 0 : std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

std::size_t widthOf(const std::vector<Row>& rows) {
    return commonest(rows, [](const Row& row) { return row.size(); });
}

/// The columns that hold a number in most rows that have any.
std::vector<std::size_t> numberColumns(const std::vector<Row>& rows) {
    std::vector<std::size_t> columns;
    const std::ptrdiff_t withNumbers = std::ranges::count_if(rows, hasNumber);
    for (std::size_t column = 0, width = widthOf(rows); column < width; ++column)
        if (2 * std::ranges::count_if(rows,
                                      [&](const Row& row) { return column < row.size() && isNumber(row[column]); }) >
            withNumbers)
            columns.push_back(column);
    return columns;
}

/// Lines such as "12,5" are one column with decimal commas, unless a header right above them names two.
bool isOneColumn(const std::vector<Row>& unsplit, const std::vector<Row>& split) {
    const auto firstNumber = std::ranges::find_if(unsplit, hasNumber);
    if (firstNumber == unsplit.end() ||
        std::count_if(firstNumber, unsplit.end(), hasNumber) * 2 < unsplit.end() - firstNumber)
        return false;
    const auto firstSplit = std::ranges::find_if(split, hasNumber);
    const bool namesEach = firstSplit != split.begin() && firstSplit != split.end() && widthOf(split) > 1 &&
                           (firstSplit - 1)->size() == widthOf(split);
    return !namesEach && widthOf(split) < 3;
}

} // namespace

TableLayout::TableLayout(std::string_view head) {
    std::vector<Row> rows;
    for (const char candidate : {'\t', ';', ','}) {
        separator = candidate;
        rows = rowsOf(head, candidate);
        if (widthOf(rows) > 1)
            break;
    }
    if (separator == ',')
        if (std::vector<Row> unsplit = rowsOf(head, '\t'); isOneColumn(unsplit, rows)) {
            separator = '\t';
            rows = std::move(unsplit);
        }
    // The header is the last row of words before the data, and a title has fewer cells than the data does.
    const std::size_t filled = commonest(rows, filledCells);
    const std::vector<std::size_t> numbers = numberColumns(rows);
    const auto allNumberCells = [&](const Row& row, auto test) {
        return !numbers.empty() && numbers.back() < row.size() &&
               std::ranges::all_of(numbers, [&](std::size_t column) { return test(row[column]); });
    };
    const auto isData = [&](const Row& row) {
        return hasNumber(row) && (2 * filledCells(row) > filled || allNumberCells(row, isNumber));
    };
    // A request that failed may have no figures at all.
    const auto isGap = [&](const Row& row) { return !hasNumber(row) && allNumberCells(row, isBlank); };
    const auto isHeader = [&](const Row& row) {
        return !hasNumber(row) && !isGap(row) && filledCells(row) + 1 >= filled && 2 * filledCells(row) >= filled;
    };
    const auto top = rows.begin() + std::min<std::ptrdiff_t>(20, std::ssize(rows));
    // A row of units may stand between the two.
    const auto dataAfter = [&](auto row) {
        return filled > 1 && rows.end() - row > 2 && !hasNumber(row[1]) && !isGap(row[1]) ? row + 2 : row + 1;
    };
    const auto headsData = [&](auto row) {
        const auto next = isHeader(*row) ? std::find_if_not(dataAfter(row), rows.end(), isGap) : rows.end();
        return next != rows.end() && isData(*next) &&
               (dataAfter(row) == row + 1 || filledCells(*row) >= filledCells(row[1]));
    };
    auto header = rows.begin();
    while (header != top && !headsData(header))
        ++header;
    if (filled == 1 && std::any_of(rows.begin(), header, hasNumber))
        header = top;
    hasHeader = header != top;
    const auto firstData = hasHeader ? dataAfter(header) : std::ranges::find_if(rows, isData);
    rowsToSkip = static_cast<std::size_t>(firstData - rows.begin());
    if (hasHeader) {
        names = *header;
        for (std::size_t column = 0; firstData == header + 2 && column < std::min(names.size(), header[1].size());
             ++column)
            units.push_back(unitInName(header[1][column]));
    }
    names.resize(std::max(names.size(), widthOf(rows)));
    for (std::size_t column = 0; column < names.size(); ++column)
        if (names[column].empty())
            names[column] = "column " + std::to_string(column + 1);
    units.resize(names.size());
    sampleRows.assign(firstData, rows.end());
}

std::optional<std::size_t> TableLayout::find(std::initializer_list<std::string_view> wanted) const {
    for (const std::string_view name : wanted)
        for (std::size_t column = 0; column < names.size(); ++column)
            if (joined(wordsOf(names[column]), "") == name)
                return column;
    return std::nullopt;
}

bool TableLayout::isNumeric(std::size_t column) const {
    std::ptrdiff_t balance = 0;
    for (const Row& row : sampleRows)
        if (column < row.size() && !row[column].empty())
            balance += isNumber(row[column]) ? 1 : -1;
    return balance > 0;
}

} // namespace lab::latency
