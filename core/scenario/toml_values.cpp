#include "core/scenario/toml_values.h"

#include "core/scenario/outline.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

/// toml++ recurses on each key part and bracket, so a long enough run of them overflows its stack.
void requireShallow(std::string_view text) {
    std::size_t parts = 1;
    std::size_t depth = 0;
    int line = 1;
    for (Token token = nextToken(text, 0); token.kind != Token::Kind::End; token = nextToken(text, token.span.end)) {
        const std::string_view spelling = token.span.in(text);
        if (spelling == ".")
            ++parts;
        else if (token.kind == Token::Kind::Symbol || token.kind == Token::Kind::Newline)
            parts = 1;
        if (spelling == "[" || spelling == "{")
            ++depth;
        else if ((spelling == "]" || spelling == "}") && depth > 0)
            --depth;
        if (parts > limits::keyParts)
            throw InputError({.line = line}, fmt::format("a key is past the limit of {} parts", limits::keyParts));
        if (depth > limits::nesting)
            throw InputError({.line = line}, fmt::format("brackets are past the limit of {} deep", limits::nesting));
        line += static_cast<int>(std::ranges::count(spelling, '\n'));
    }
}

/// Shows the fix for the two mistakes that people make most: a name or a value that needs quotes.
std::string syntaxAdvice(std::string_view text, int line) {
    std::size_t start = 0;
    for (int skipped = 1; skipped < line && start < text.size(); ++skipped)
        start = std::min(text.find('\n', start), text.size() - 1) + 1;
    const std::string_view row =
        trimmed(text.substr(start, std::min<std::size_t>(text.find('\n', start) - start, 300)));
    if (row.find("“") != std::string_view::npos || row.find("”") != std::string_view::npos)
        return "curly quotes are not quotes here; type \" in their place";
    bool inValue = false;
    for (Token token = nextToken(row, 0); token.kind != Token::Kind::End; token = nextToken(row, token.span.end)) {
        const std::string word(token.span.in(row));
        if (token.kind == Token::Kind::Word && !inValue && keyText({word}) != word)
            return fmt::format("the name {} needs quotes: write {}{}{}", word, row.substr(0, token.span.begin),
                               quotedText(word), row.substr(token.span.end));
        inValue = inValue || word == "=";
    }
    const std::size_t equals = row.find('=');
    const std::string_view value = inValue ? trimmed(row.substr(equals + 1, row.find('#') - equals - 1)) : "";
    if (value.empty() || value.find_first_of("\"'[{") != std::string_view::npos || value == "true" ||
        value == "false" || parseNumber(value))
        return "";
    if (const std::string pointed = replaced(std::string(value), ",", "."); parseNumber(pointed))
        return fmt::format("a number takes a decimal point and no thousands separator, unlike {}", value);
    return fmt::format("the value needs quotes: write {} = {}", trimmed(row.substr(0, equals)), quotedText(value));
}

bool isNone(const toml::node& node) {
    return node.is_string() && lowered(trimmed(readText(node))) == "none";
}

Time readFiniteDuration(const toml::node& node) {
    if (isNone(node))
        throw InputError("a latency's figures cannot be \"none\"");
    return readDuration(node);
}

Latency readQuantiles(const toml::node& node) {
    Latency latency{Latency::Shape::Measured};
    const toml::array& points = readList(node);
    if (points.empty() || points.size() > limits::quantiles)
        throw InputError(fmt::format("there must be from 1 to {} quantiles", limits::quantiles));
    for (const toml::node& point : points) {
        if (!point.is_array() || readList(point).size() != 2)
            throw InputError("a quantile is a share and a time, like [0.99, \"143ms\"]");
        const Quantile next{readNumber(readList(point)[0]), readFiniteDuration(readList(point)[1])};
        if (next.share < 0 || next.share > 1)
            throw InputError(fmt::format("a quantile's share is from 0 to 1, and this is {}", next.share));
        if (!latency.quantiles.empty() &&
            (next.share <= latency.quantiles.back().share || next.value < latency.quantiles.back().value))
            throw InputError(fmt::format("quantiles must rise, and the one at {} does not", next.share));
        latency.quantiles.push_back(next);
    }
    return latency;
}

Latency readLatency(const toml::node& node) {
    if (!node.is_table())
        return Latency::fixed(readDuration(node));
    const toml::table& table = readTable(node);
    const auto pair = [&](Latency::Shape shape, std::string_view low, std::string_view high) {
        Latency latency{shape, readFiniteDuration(*table.get(low)), readFiniteDuration(*table.get(high))};
        if (latency.high < latency.low)
            throw InputError(fmt::format("{} ({}) is below {} ({})", high, describeDuration(latency.high), low,
                                         describeDuration(latency.low)));
        if (shape == Latency::Shape::LogNormal && latency.low == 0)
            throw InputError("p50 must be above zero");
        return latency;
    };
    if (table.size() == 2 && table.contains("p50") && table.contains("p99"))
        return pair(Latency::Shape::LogNormal, "p50", "p99");
    if (table.size() == 2 && table.contains("min") && table.contains("max"))
        return pair(Latency::Shape::Uniform, "min", "max");
    if (table.size() == 1 && table.contains("mean"))
        return {Latency::Shape::Exponential, readFiniteDuration(*table.get("mean"))};
    if (table.size() == 1 && table.contains("quantiles"))
        return readQuantiles(*table.get("quantiles"));
    std::vector<std::string> keys;
    for (const auto& entry : table)
        keys.emplace_back(entry.first.str());
    throw InputError(fmt::format(
        "a latency is \"20ms\", {{ p50, p99 }}, {{ mean }}, {{ min, max }} or {{ quantiles }}, not {{ {} }}",
        joined(keys, ", ")));
}

Route readRoute(const toml::node& node) {
    Route route;
    for (const toml::node& step : readList(node)) {
        auto& callees = route.emplace_back();
        if (!step.is_array())
            callees.push_back(readText(step));
        else
            for (const toml::node& callee : readList(step))
                callees.push_back(readText(callee));
        if (callees.empty())
            throw InputError("a list of parallel calls cannot be empty");
    }
    return route;
}

Value readUnchecked(const Setting& setting, const toml::node& node) {
    if ((setting.isScalar() || setting.range.allowsNone) && isNone(node))
        return noneOf(setting);
    switch (setting.type()) {
    case ValueType::Duration:
        return readDuration(node);
    case ValueType::Number:
        return readNumber(node);
    case ValueType::Switch:
        return readSwitch(node);
    case ValueType::Name:
        return readText(node);
    case ValueType::Distribution:
        return readLatency(node);
    case ValueType::Calls:
        return readRoute(node);
    case ValueType::Count: {
        const double count = readNumber(node);
        if (count != std::floor(count) || std::abs(count) > 9e15)
            throw InputError(fmt::format("it must be a whole number up to {}, and this is {}",
                                         formatNumber(setting.range.max), count));
        return static_cast<std::int64_t>(count);
    }
    case ValueType::Choice:
        break;
    }
    const auto& choices = setting.range.choices;
    const auto chosen = std::ranges::find(choices, lowered(trimmed(readText(node))));
    if (chosen == choices.end())
        throw InputError(fmt::format("\"{}\" is not one of {}", readText(node), listed(choices, "or")));
    return static_cast<std::int64_t>(chosen - choices.begin());
}

} // namespace

toml::table parseToml(std::string_view text) {
    if (text.size() > limits::fileBytes)
        throw InputError(fmt::format("the file is past the limit of {} MB", limits::fileBytes / 1'000'000));
    requireShallow(text);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const auto line = static_cast<int>(error.source().begin.line);
        const std::string advice = syntaxAdvice(text, line);
        throw InputError({.line = line}, advice.empty() ? "bad syntax: " + std::string(error.description()) : advice);
    }
}

int lineOf(const toml::node& node) {
    return std::max(1, static_cast<int>(node.source().begin.line));
}

void refuse(const toml::node& node, const Path& path, const std::string& cause) {
    throw InputError({.line = lineOf(node), .key = pathText(path)}, cause);
}

const toml::table& readTable(const toml::node& node) {
    if (const toml::table* table = node.as_table())
        return *table;
    throw InputError("a table of keys belongs here, not a single value");
}

const toml::array& readList(const toml::node& node) {
    if (const toml::array* list = node.as_array())
        return *list;
    throw InputError("a list in square brackets belongs here");
}

std::string readText(const toml::node& node) {
    if (const auto* text = node.as_string())
        return text->get();
    throw InputError("text in quotes belongs here");
}

double readNumber(const toml::node& node) {
    if (node.is_string())
        return parseTypedNumber(readText(node));
    if (const auto* whole = node.as_integer())
        return static_cast<double>(whole->get());
    if (const auto* real = node.as_floating_point(); real && std::isfinite(real->get()))
        return real->get();
    throw InputError("a finite number belongs here");
}

bool readSwitch(const toml::node& node) {
    if (const auto* flag = node.as_boolean())
        return flag->get();
    const std::string word = node.is_string() ? lowered(readText(node)) : "";
    if (word != "true" && word != "false")
        throw InputError("true or false belongs here");
    return word == "true";
}

Time readDuration(const toml::node& node) {
    if (!node.is_string() && !node.is_number())
        throw InputError("a duration such as \"300ms\" belongs here");
    return parseDuration(node.is_number() ? formatNumber(readNumber(node), 9) : readText(node));
}

Value readValue(const Setting& setting, const toml::node& node) {
    Value value = readUnchecked(setting, node);
    requireInRange(setting, value);
    return value;
}

Record::Record(const toml::node& node, Path path, const std::vector<std::string>& keys)
    : table_(readAt(node, path, [&] { return &readTable(node); })), path_(std::move(path)) {
    for (const auto& [key, value] : *table_)
        if (std::ranges::find(keys, key.str()) == keys.end())
            refuse(value, pathTo(std::string(key.str())), "unknown key" + suggestion(key.str(), keys));
}

} // namespace lab
