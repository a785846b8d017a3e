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

bool isUnitsRow(const Row& row) {
    return !hasNumber(row) && std::ranges::any_of(row, [](const std::string& cell) {
        const std::vector<std::string> words = wordsOf(cell);
        return unitInName(cell) && (words.size() == 1 || words.front() == "in");
    });
}

/// The header is the row of words that leads into the data, and a title has fewer cells than the data does.
class HeaderFinder {
public:
    using Place = std::vector<Row>::const_iterator;

    explicit HeaderFinder(const std::vector<Row>& rows)
        : rows_(rows), width_(widthOf(rows)), filled_(commonest(rows, filledCells)), numbers_(numberColumns(rows)) {}

    /// The end, if there is none.
    Place header() const {
        const auto top = rows_.begin() + std::min<std::ptrdiff_t>(20, std::ssize(rows_));
        for (auto row = rows_.begin(); row != top && (filled_ > 1 || !hasNumber(*row)); ++row)
            if (headsData(row))
                return row;
        return rows_.end();
    }

    /// A row of units may stand between the two.
    Place dataUnder(Place header) const {
        if (header == rows_.end())
            return std::ranges::find_if(rows_, [&](const Row& row) { return isData(row); });
        return header + (width_ > 1 && header + 1 != rows_.end() && isUnitsRow(header[1]) ? 2 : 1);
    }

private:
    template <class Test>
    std::size_t countNumberCells(const Row& row, Test test) const {
        return static_cast<std::size_t>(std::ranges::count_if(
            numbers_, [&](std::size_t column) { return column < row.size() && test(row[column]); }));
    }

    template <class Test>
    bool allNumberCells(const Row& row, Test test) const {
        return !numbers_.empty() && countNumberCells(row, test) == numbers_.size();
    }

    bool isData(const Row& row) const {
        return hasNumber(row) && (2 * filledCells(row) > filled_ || allNumberCells(row, isNumber));
    }

    bool namesLatency(const Row& row) const {
        return filledCells(row) >= std::max<std::size_t>(3, width_) - 1 && countNumberCells(row, soundsLikeLatency) > 0;
    }

    bool headsData(Place row) const {
        if (hasNumber(*row) || allNumberCells(*row, isBlank) || filledCells(*row) + 1 < filled_ ||
            2 * filledCells(*row) < filled_)
            return false;
        // A request that failed may have no figures. Under a sure header, nor may one with a spoilt cell.
        const auto next = std::find_if(dataUnder(row), rows_.end(), [&](const Row& later) {
            return hasNumber(later) ||
                   (!allNumberCells(later, isBlank) && (!namesLatency(*row) || namesLatency(later)));
        });
        return next != rows_.end() && isData(*next) &&
               (dataUnder(row) == row + 1 || filledCells(*row) >= filledCells(row[1]));
    }

    const std::vector<Row>& rows_;
    std::size_t width_;
    std::size_t filled_;
    std::vector<std::size_t> numbers_;
};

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
    const HeaderFinder finder(rows);
    const auto header = finder.header();
    const auto firstData = finder.dataUnder(header);
    hasHeader = header != rows.end();
    rowsToSkip = static_cast<std::size_t>(firstData - rows.cbegin());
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
    sampleRows.assign(firstData, rows.cend());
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
