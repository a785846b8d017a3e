#include "core/latency/cell_number.h"
#include "core/latency/csv_rows.h"
#include "core/latency/failure_marks.h"
#include "core/latency/formats.h"
#include "core/latency/table_layout.h"
#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace lab::latency {
namespace {

using Column = std::optional<std::size_t>;

/// What a tool's columns mean.
struct Tool {
    std::string name;
    Column latency{};
    std::optional<Time> unit{};
    Column label{};
    Column success{};
    Column status{};
    Column error{};
    Column metric{};  ///< k6 writes every metric into one table.
    Column message{}; ///< JMeter marks the rows that sum up a transaction.
    std::string note{};
};

Tool recognise(const TableLayout& layout) {
    if (layout.find({"elapsed"}) && layout.find({"label"}) && layout.find({"success"}))
        return {.name = "JMeter results",
                .latency = layout.find({"elapsed"}),
                .unit = millisecond,
                .label = layout.find({"label"}),
                .success = layout.find({"success"}),
                .message = layout.find({"responsemessage"})};
    if (layout.find({"metricname"}) && layout.find({"metricvalue"}))
        return {.name = "k6 results",
                .latency = layout.find({"metricvalue"}),
                .unit = millisecond,
                .label = layout.find({"name", "url"}),
                .success = layout.find({"expectedresponse"}),
                .metric = layout.find({"metricname"})};
    if (layout.find({"responsetime"}) && layout.find({"dnsdialup"}))
        return {.name = "hey results",
                .latency = layout.find({"responsetime"}),
                .unit = second,
                .status = layout.find({"statuscode"}),
                .note = "hey writes no row for a request that timed out, so the real tail may be longer."};
    return {.name = layout.names.size() == 1 ? "list of numbers" : "table",
            .label =
                layout.find({"label", "name", "endpoint", "route", "handler", "operation", "service", "path", "url"}),
            .success = layout.find({"success", "ok", "succeeded"}),
            .status = layout.find({"status", "statuscode", "httpstatus", "responsecode", "code", "result", "outcome"}),
            .error = layout.find({"error", "failed"})};
}

class TableReader {
public:
    TableReader(const TableLayout& layout, Measurement& result)
        : layout_(layout), tool_(recognise(layout)), result_(result) {}

    /// Whether everything needed to read the rows is known.
    bool prepare() {
        result_.format = tool_.name;
        if (!settleColumn())
            return false;
        std::vector<std::string_view> samples;
        bool unitsInCells = true;
        for (const auto& row : layout_.sampleRows)
            if (const auto cell = column_ < row.size() ? splitNumber(row[column_]) : std::nullopt) {
                samples.push_back(cell->digits);
                unitsInCells = unitsInCells && cell->unit;
            }
        style_ = NumberStyle(samples, layout_.separator == ';', result_.read.decimalMark);
        if (!style_.ambiguity().empty()) {
            result_.ask(Measurement::Question::DecimalMark,
                        fmt::format("in a number such as {}, the mark could be a decimal mark or separate thousands",
                                    style_.ambiguity()));
            return false;
        }
        const std::optional<Time> named =
            layout_.units[column_] ? layout_.units[column_] : unitInName(result_.read.column);
        return unitsInCells || settleUnit(result_, named ? named : tool_.unit).has_value();
    }

    /// A spreadsheet's closing rows would otherwise become the slowest requests. An endpoint may be called "sum" or
    /// "count" too, so such rows wait until it is clear whether anything follows them.
    void take(CsvRows::Row row, int line) {
        constexpr std::size_t mostClosingRows = 20;
        if (rowsSeen_++ < layout_.rowsToSkip)
            return;
        const Summary summary = summaryIn(row);
        if (summary == Summary::Surely) {
            ++summaries_;
            return;
        }
        if (!closing_.empty() && (summary == Summary::None || closing_.size() == mostClosingRows))
            takeClosingRows();
        if (summary == Summary::None)
            takeRequest(row, line);
        else
            closing_.emplace_back(std::vector<std::string>(row.begin(), row.end()), line);
    }

    void finish() {
        if (!added_ && result_.failed == 0)
            takeClosingRows();
        result_.labels.assign(labels_.begin(), labels_.end());
        if (const std::string& label = result_.read.label; !label.empty() && result_.failed == 0 && !added_)
            throw InputError(fmt::format("no row has the label \"{}\"{}", label, suggestion(label, result_.labels)));
        if (!tool_.note.empty())
            result_.notes.push_back(tool_.note);
        if (const std::string& heading = layout_.names[0];
            layout_.names.size() == 1 && heading[0] >= '0' && heading[0] <= '9')
            result_.notes.push_back(
                fmt::format("\"{}\" is not a number, and was taken for the heading.", heading.substr(0, 60)));
        if (transactions_ > 0)
            result_.notes.push_back(
                fmt::format("{} transaction rows repeat their children, and were left out.", transactions_));
        if (const std::size_t count = summaries_ + closing_.size(); count > 0)
            result_.notes.push_back(fmt::format("Totals and averages were left out, in {} of the rows.", count));
        if (const std::vector<std::string> marks = marks_.unknown(); !marks.empty())
            result_.notes.push_back(fmt::format("Rows marked {} do not say that they failed, and count as successes.",
                                                listedBriefly(marks, "or")));
        if (blanks_ > 0)
            result_.notes.push_back(
                fmt::format("The latency is missing in {} of the rows, which were left out.", blanks_));
    }

private:
    static bool isK6Duration(std::string_view metric) {
        constexpr std::string_view wanted = "http_req_duration";
        return metric.size() == wanted.size() && (metric == wanted || lowered(metric) == wanted);
    }

    /// A spreadsheet's errors, such as #DIV/0! and #NAME?, start with the same sign.
    static bool isComment(std::string_view cell) {
        const bool isError = cell.find(' ') == std::string_view::npos && (cell.ends_with('!') || cell.ends_with('?'));
        return (cell.starts_with('#') && !isError && !isBlank(cell)) || cell.starts_with("```");
    }

    enum class Summary : std::uint8_t { None, Perhaps, Surely };

    Summary summaryIn(CsvRows::Row row) const {
        if (row.size() < 2 || row[0].empty() || row[0][0] <= '9' || row[0].size() > 11 || row[0] == result_.read.label)
            return Summary::None;
        const std::string_view word = row[0];
        if (isOneOf(word, {"total", "totals", "subtotal", "grand total", "average"}))
            return Summary::Surely;
        return isOneOf(word, {"sum", "mean", "avg", "median", "min", "minimum", "max", "maximum", "count", "stdev"})
                   ? Summary::Perhaps
                   : Summary::None;
    }

    void takeClosingRows() {
        for (const auto& [cells, line] : closing_)
            takeRequest(std::vector<std::string_view>(cells.begin(), cells.end()), line);
        closing_.clear();
    }

    void takeRequest(CsvRows::Row row, int line) {
        const auto cell = [&](Column column) {
            return column && *column < row.size() ? row[*column] : std::string_view();
        };
        if (tool_.metric && !isK6Duration(cell(tool_.metric)))
            return;
        if (cell(tool_.message).starts_with("Number of samples in transaction") &&
            cell(tool_.label) != result_.read.label) {
            ++transactions_;
            return;
        }
        const std::optional<NumberCell> number = splitNumber(cell(column_));
        if (!number && (cell(column_) == result_.read.column || isComment(row[0])))
            return;
        if (tool_.label && labels_.size() < 1000 && !labels_.contains(cell(tool_.label)))
            labels_.emplace(cell(tool_.label));
        if (!result_.read.label.empty() && cell(tool_.label) != result_.read.label)
            return;
        if ((tool_.success || tool_.status || tool_.error) &&
            marks_.hasFailed(cell(tool_.success), cell(tool_.status), cell(tool_.error)))
            ++result_.failed;
        else if (!number && isBlank(cell(column_)))
            ++blanks_;
        else
            addSample(number, cell(column_), line);
    }

    void addSample(const std::optional<NumberCell>& number, std::string_view text, int line) {
        const std::optional<double> value = number ? style_.parse(number->digits) : std::nullopt;
        const std::optional<Time> unit = number && number->unit ? number->unit : result_.read.unit;
        if (!value || !unit)
            throw InputError({.line = line, .key = result_.read.column},
                             fmt::format("\"{}\" {}", text.substr(0, 60),
                                         value ? "has no unit" : "is not a number like the others"));
        result_.samples.add(latencyOf(*value, *unit, line));
        added_ = true;
    }

    bool settleColumn() {
        std::vector<std::size_t> candidates;
        const std::string wanted = lowered(result_.read.column);
        for (std::size_t column = 0; column < layout_.names.size(); ++column) {
            const std::string& name = layout_.names[column];
            if (!layout_.isNumeric(column))
                continue;
            result_.columns.push_back(name);
            const bool likely = tool_.latency ? column == tool_.latency : soundsLikeLatency(name);
            if (wanted.empty() ? likely : lowered(name) == wanted || std::to_string(column + 1) == wanted)
                candidates.push_back(column);
        }
        if (result_.columns.empty())
            throw InputError(
                "there are no latencies in this file: it has no column of numbers, and is not a histogram");
        if (candidates.empty() && !wanted.empty())
            throw InputError(fmt::format("there is no column of numbers called \"{}\"{}", result_.read.column,
                                         suggestion(wanted, result_.columns)));
        if (candidates.empty() && result_.columns.size() == 1 && (layout_.names.size() == 1 || !layout_.hasHeader))
            candidates.push_back(
                static_cast<std::size_t>(std::ranges::find(layout_.names, result_.columns[0]) - layout_.names.begin()));
        if (candidates.empty() || (candidates.size() > 1 && wanted.empty())) {
            result_.ask(Measurement::Question::Column,
                        "it is not clear which column holds the latency: " + listedBriefly(result_.columns, "or"));
            return false;
        }
        column_ = candidates[0];
        result_.read.column = layout_.names[column_];
        return true;
    }

    const TableLayout& layout_;
    Tool tool_;
    Measurement& result_;
    std::size_t column_ = 0;
    NumberStyle style_{{}, false, std::nullopt};
    std::set<std::string, std::less<>> labels_;
    FailureMarks marks_;
    std::vector<std::pair<std::vector<std::string>, int>> closing_;
    std::size_t summaries_ = 0;
    std::size_t rowsSeen_ = 0;
    std::int64_t transactions_ = 0;
    std::int64_t blanks_ = 0;
    bool added_ = false;
};

/// A list pasted on one line, "12, 15, 18", becomes one number to a line. Gives the rest of the text, treated alike.
TextSource unfoldSingleLine(std::string& head, const TextSource& rest) {
    const std::string_view line = trimmed(head);
    const bool bare = line.find_first_not_of("0123456789.,; \t[]") == std::string::npos;
    // With units or a stray word in it, only its length tells a list from a table's one row.
    constexpr std::ptrdiff_t mostColumns = 30;
    const bool longList =
        line.find_first_of("\r\n") == std::string::npos && line.find_first_of("0123456789[") == 0 &&
        std::ranges::count_if(line, [](char letter) { return letter == ',' || letter == ';'; }) > mostColumns;
    if (!bare && !longList)
        return rest;
    const bool commasSeparate = line.find(", ") == std::string::npos &&
                                line.find_first_of(bare ? "; \t" : ";\t") == std::string::npos &&
                                std::ranges::count(line, ',') > 1;
    const auto unfold = [bare, commasSeparate, rest](std::string piece) {
        // What a comma means depends on what follows it.
        for (std::string more; piece.ends_with(',') && !(more = rest()).empty();)
            piece += more;
        piece = replaced(std::move(piece), commasSeparate ? "," : ", ", "\n");
        std::ranges::replace_if(
            piece,
            [&](char letter) {
                return (bare && letter == ' ') || std::string_view(";\t[]").find(letter) != std::string_view::npos;
            },
            '\n');
        return piece;
    };
    head = unfold(std::move(head));
    return [unfold, rest] { return unfold(rest()); };
}

} // namespace

void readTable(std::string head, const TextSource& source, Measurement& result) {
    constexpr std::size_t sampleBytes = 200'000;
    const TextSource rest = unfoldSingleLine(head, source);
    const std::size_t sampleEnd =
        head.size() < sampleBytes ? head.size() : std::min(head.find_last_of("\r\n", sampleBytes), sampleBytes);
    const TableLayout layout(std::string_view(head).substr(0, sampleEnd));
    TableReader reader(layout, result);
    if (!reader.prepare())
        return;
    CsvRows rows(layout.separator, [&](CsvRows::Row row, int line) { reader.take(row, line); });
    for (std::string piece = std::move(head); !piece.empty(); piece = rest())
        rows.feed(piece);
    rows.finish();
    reader.finish();
}

} // namespace lab::latency
