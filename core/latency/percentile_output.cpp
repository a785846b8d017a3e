#include "core/latency/formats.h"
#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <algorithm>

// HdrHistogram's percentile distribution, which wrk2 also prints: Value, Percentile, TotalCount, 1/(1-Percentile).

namespace lab::latency {
namespace {

bool isHeader(std::string_view line) {
    const std::vector<std::string> words = wordsOf(lowered(line.substr(0, 200)));
    return words.size() >= 3 && words[0] == "value" && words[1] == "percentile" && words[2] == "totalcount";
}

/// Java prints the numbers in the user's locale, so a comma is a decimal mark unless the header shows it is a
/// separator.
std::vector<double> numbersIn(std::string_view line, bool commaSeparates) {
    const std::string row = replaced(std::string(line), ",", commaSeparates ? " " : ".");
    std::vector<double> numbers;
    constexpr std::string_view gaps = " \t;\"";
    for (std::size_t start = row.find_first_not_of(gaps); start != std::string::npos;) {
        const std::size_t end = row.find_first_of(gaps, start);
        const std::optional<double> number = parseNumber(std::string_view(row).substr(start, end - start));
        if (!number)
            break;
        numbers.push_back(*number);
        start = row.find_first_not_of(gaps, end);
    }
    return numbers;
}

} // namespace

bool isPercentileOutput(std::string_view head) {
    return std::ranges::any_of(linesOf(head), isHeader);
}

void readPercentileOutput(std::string_view text, Measurement& result) {
    const bool wrk2 = lowered(text).find("latency distribution (hdrhistogram") != std::string::npos;
    result.format = wrk2 ? "wrk2 output" : "HdrHistogram percentiles";
    const std::optional<Time> unit = settleUnit(result, wrk2 ? std::optional(millisecond) : std::nullopt);
    if (!unit)
        return;
    const std::vector<std::string_view> lines = linesOf(text);
    const auto header = std::ranges::find_if(lines, isHeader);
    auto line = header + 1;
    for (; line != lines.end(); ++line) {
        const int number = static_cast<int>(line - lines.begin()) + 1;
        const std::vector<double> row = numbersIn(*line, header->find(',') != std::string_view::npos);
        if (line->find_first_not_of(",;\t ") == std::string_view::npos)
            continue;
        if (row.empty() && !result.buckets.empty() && result.buckets.back().cumulative > 0 &&
            line->find_first_of("#-") == 0)
            break;
        if (row.size() < 3 || row[2] < 0 || row[2] > 1e12)
            throw InputError({.line = number}, "a row of the spectrum needs a value, a percentile and a total count");
        const Measurement::Bucket bucket{latencyOf(row[0], *unit, number), static_cast<std::int64_t>(row[2])};
        if (!result.buckets.empty() &&
            (bucket.upper < result.buckets.back().upper || bucket.cumulative < result.count()))
            throw InputError({.line = number}, "the values and counts of a spectrum must rise");
        result.buckets.push_back(bucket);
        if (row[1] >= 1)
            break;
        if (line + 1 == lines.end())
            throw InputError({.line = number},
                             "the spectrum stops before its 100th percentile, so its tail is missing");
    }
    if (std::any_of(line, lines.end(), isHeader))
        result.notes.emplace_back(
            wrk2 ? "This is the recorded spectrum. The uncorrected one after it hides the time that "
                   "requests waited to be sent, and was left out."
                 : "The file has several spectra; this is the first.");
    if (text.find("Non-2xx") != std::string_view::npos)
        result.notes.emplace_back("Some responses were errors. A spectrum cannot leave them out.");
}

} // namespace lab::latency
