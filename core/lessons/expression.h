#pragma once

#include <string>
#include <vector>

namespace lab {

/// A number, a word, or a quantity such as `2 * p99(orders>shipping)`.
struct Term {
    std::string name; ///< Empty for a plain number.
    std::vector<std::string> arguments{};
    double factor = 1;
    bool isWord = false;
};

struct Condition {
    Term left;
    std::string comparison;
    Term right;

    /// `~` means within 5 %, or within 1 if that is wider, and `!~` the opposite. Nothing holds of a missing figure,
    /// which is NaN.
    bool compare(double leftValue, double rightValue) const;
};

Term parseTerm(std::string_view text);
Condition parseCondition(std::string_view text);

/// Replaces each `{term}` in a text with what `spell` makes of it.
template <class Spell>
std::string fillTerms(std::string_view text, Spell spell) {
    std::string filled;
    for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
        const std::size_t close = text.find('}', open);
        if (close == std::string_view::npos)
            break;
        filled.append(text.substr(0, open)).append(spell(parseTerm(text.substr(open + 1, close - open - 1))));
        text.remove_prefix(close + 1);
    }
    return filled.append(text);
}

} // namespace lab
