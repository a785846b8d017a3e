#include "core/latency/formats.h"
#include "core/scenario/input_error.h"
#include "core/scenario/outline.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <fmt/format.h>

// The text exposition format: NAME_bucket{LABELS,le="UPPER"} CUMULATIVE_COUNT [TIMESTAMP].

namespace lab::latency {
namespace {

struct Edge {
    double upper;
    double count;
    int line;
};

struct Series {
    std::vector<std::string> names; ///< Each way to ask for it: a label's value, or label=value.
    std::vector<Edge> edges;
};

using Family = std::map<std::string, Series>;

void readBucket(std::string_view line, std::size_t brace, int number, Family& family) {
    std::vector<std::string> labels;
    std::vector<std::string> names;
    std::optional<double> upper;
    std::string key;
    Token token = nextToken(line, brace + 1);
    for (; token.kind != Token::Kind::End && token.span.in(line) != "}"; token = nextToken(line, token.span.end)) {
        const std::string_view spelling = token.span.in(line);
        if (token.kind == Token::Kind::Word)
            key = spelling;
        if (token.kind != Token::Kind::String || spelling.size() < 2)
            continue;
        const std::string value(spelling.substr(1, spelling.size() - 2));
        if (lowered(key) == "le") {
            upper = lowered(value) == "+inf" ? std::optional(noNumber) : parseNumber(value);
        } else {
            labels.push_back(fmt::format("{}={}", key, value));
            names.insert(names.end(), {value, labels.back(), fmt::format("{}={}", key, spelling)});
        }
    }
    const std::string_view rest = trimmed(line.substr(token.span.end));
    const std::optional<double> count = parseNumber(rest.substr(0, rest.find_first_of(" \t")));
    if (!upper || !count || *count < 0 || *count > 1e12)
        throw InputError({.line = number}, "a bucket needs an le label and a count");
    Series& series = family[labels.empty() ? "all" : joined(labels, ",")];
    series.names = std::move(names);
    series.edges.push_back({*upper, *count, number});
}

/// Narrows the names to the one that the user means, or asks.
bool settle(std::string& chosen, const std::vector<std::string>& candidates, const std::vector<std::string>& all,
            Measurement::Question question, std::string_view what, Measurement& result) {
    if (candidates.empty())
        throw InputError(fmt::format("there is no {} \"{}\"{}", what, chosen, suggestion(chosen, all)));
    if (candidates.size() == 1) {
        chosen = candidates[0];
        return true;
    }
    const std::vector<std::string> shown(candidates.begin(),
                                         candidates.begin() + std::min<std::ptrdiff_t>(12, std::ssize(candidates)));
    result.ask(question, fmt::format("each {} is a histogram of its own, and there are {}: {}", what, candidates.size(),
                                     joined(shown, "; ")));
    return false;
}

} // namespace

bool isPrometheus(std::string_view head) {
    return head.starts_with("# HELP ") || head.find("# TYPE ") != std::string_view::npos ||
           (head.find("_bucket{") != std::string_view::npos && head.find("le=\"") != std::string_view::npos);
}

void readPrometheus(std::string_view text, Measurement& result) {
    result.format = "Prometheus histogram";
    std::map<std::string, Family> families;
    int number = 0;
    for (const std::string_view line : linesOf(text)) {
        ++number;
        const std::size_t suffix = line.find("_bucket{");
        const std::string name(line.substr(0, suffix == std::string_view::npos ? 0 : suffix));
        if (!name.empty() && !line.starts_with('#') && (soundsLikeLatency(name) || name == result.read.column))
            readBucket(line, line.find('{'), number, families[name]);
    }
    if (families.empty())
        throw InputError("there is no histogram of latencies in this file");
    result.columns = namesIn(families);
    std::vector<std::string> candidates = result.columns;
    std::erase_if(candidates,
                  [&](const std::string& name) { return !result.read.column.empty() && name != result.read.column; });
    if (!settle(result.read.column, candidates, result.columns, Measurement::Question::Column, "metric", result))
        return;
    Family& family = families.at(result.read.column);
    candidates = result.labels = namesIn(family);
    if (const std::string& label = result.read.label; !label.empty())
        std::erase_if(candidates, [&](const std::string& name) {
            return name != label && (family.contains(label) || std::ranges::count(family.at(name).names, label) == 0);
        });
    if (!settle(result.read.label, candidates, result.labels, Measurement::Question::Label, "label set", result))
        return;
    const std::optional<Time> unit = settleUnit(result, unitInName(result.read.column));
    if (!unit)
        return;
    std::vector<Edge>& edges = family.at(result.read.label).edges;
    std::ranges::stable_sort(edges, {}, &Edge::upper);
    for (const Edge& edge : edges) {
        const auto count = static_cast<std::int64_t>(edge.count);
        const Time upper = edge.upper == noNumber ? never : latencyOf(edge.upper, *unit, edge.line);
        if (count < result.count() || (!result.buckets.empty() && upper == result.buckets.back().upper))
            throw InputError({.line = edge.line},
                             "this bucket repeats or falls below the one before; use a single scrape");
        result.buckets.push_back({upper, count});
    }
    if (result.buckets.back().upper != never || result.buckets.size() < 2)
        throw InputError({.line = edges.back().line},
                         "a histogram needs some finite buckets, and then one of le=\"+Inf\"");
    result.notes.emplace_back(
        "A histogram gives a range for each percentile, and the scenario takes its upper end. It does "
        "not say which requests failed.");
    const auto& lastFinite = result.buckets[result.buckets.size() - 2];
    if (const std::int64_t beyond = result.count() - lastFinite.cumulative; beyond > 0)
        result.notes.push_back(fmt::format(
            "{0} % of requests took longer than the last bucket, and the scenario gives them its {1}. The real tail is "
            "longer: add buckets above {1} before you choose a timeout from this.",
            formatPercent(100.0 * static_cast<double>(beyond) / static_cast<double>(result.count()), 2),
            describeDuration(lastFinite.upper)));
}

} // namespace lab::latency
