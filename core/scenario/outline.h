#pragma once

#include "core/scenario/path.h"

namespace lab {

/// Byte offsets into a text.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

struct Token {
    enum class Kind : std::uint8_t { Word, String, Symbol, Comment, Newline, End };
    Kind kind = Kind::End;
    TextSpan span{};
};

/// Safe on any text, valid TOML or not.
Token nextToken(std::string_view text, std::size_t from);

/// Where one header or key stands. toml++ keeps only the first mention of a key, and an edit needs them all.
struct Statement {
    enum class Kind : std::uint8_t { Header, Plain, InlineTable };
    Kind kind = Kind::Plain;
    Path path{};                  ///< In full. An item of a list of tables has its index as a part.
    std::size_t scope = 0;        ///< How many parts of the path come from the table around it.
    std::vector<TextSpan> keys{}; ///< One for each part after those, or none for an index.
    TextSpan whole{};
    TextSpan value{};
    bool isInline = false; ///< It stands between braces or brackets, not on a line of its own.
};

/// In the order of the text, which must be valid TOML.
std::vector<Statement> outlineOf(std::string_view text);

} // namespace lab
