#include "core/lessons/expression.h"

#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fmt/format.h>

namespace lab {

bool Condition::compare(double leftValue, double rightValue) const {
    if (std::isnan(leftValue) || std::isnan(rightValue))
        return false;
    if (comparison.back() == '~')
        return (std::abs(leftValue - rightValue) <= std::max(1.0, 0.05 * std::abs(rightValue))) == (comparison == "~");
    if (leftValue == rightValue)
        return comparison.back() == '=' && comparison != "!=";
    return comparison == "!=" || comparison.front() == (leftValue < rightValue ? '<' : '>');
}

Term parseTerm(std::string_view text) {
    text = trimmed(text);
    if (const std::optional<double> number = parseNumber(text))
        return {.name = "", .factor = *number};
    Term term{};
    if (const std::size_t star = text.find('*'); star < text.find('(')) {
        term.factor = parseTypedNumber(text.substr(0, star));
        text = trimmed(text.substr(star + 1));
    }
    const std::size_t open = text.find('(');
    term.name = trimmed(text.substr(0, open));
    term.isWord = open == std::string_view::npos;
    if (term.name.empty() || (!term.isWord && !text.ends_with(')')))
        throw InputError(fmt::format("\"{}\" is not a term; one looks like after(browse, success_rate)", text));
    for (std::size_t start = open + 1; !term.isWord && start + 1 < text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size() - 1);
        term.arguments.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return term;
}

Condition parseCondition(std::string_view text) {
    constexpr std::array<std::string_view, 8> comparisons{"<=", ">=", "==", "!=", "!~", "<", ">", "~"};
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
        for (const std::string_view comparison : comparisons)
            if (depth == 0 && text.substr(at).starts_with(comparison))
                return {parseTerm(text.substr(0, at)), std::string(comparison),
                        parseTerm(text.substr(at + comparison.size()))};
    }
    throw InputError(
        fmt::format("\"{}\" compares nothing; a condition looks like after(browse, success_rate) >= 99", text));
}

} // namespace lab
