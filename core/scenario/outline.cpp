#include "core/scenario/outline.h"

#include "core/scenario/toml_values.h"

#include <algorithm>

namespace lab {
namespace {

std::size_t endOfString(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const std::string fence(3, quote);
    const bool multiline = text.substr(start, 3) == fence;
    for (std::size_t at = start + (multiline ? 3 : 1); at < text.size(); ++at) {
        if (quote == '"' && text[at] == '\\')
            ++at;
        else if (multiline && text.substr(at, 3) == fence)
            return std::min({text.find_first_not_of(quote, at), at + 5, text.size()});
        else if (!multiline && (text[at] == quote || text[at] == '\n'))
            return at + 1;
    }
    return text.size();
}

class Outliner {
public:
    explicit Outliner(std::string_view text) : text_(text) { advance(); }

    std::vector<Statement> read() {
        Path scope;
        while (token_.kind != Token::Kind::End) {
            if (token_.kind == Token::Kind::Newline)
                advance();
            else if (at("["))
                scope = readHeader();
            else
                readAssignment(scope, false);
        }
        return std::move(statements_);
    }

private:
    bool at(std::string_view symbol) const { return token_.span.in(text_) == symbol; }
    bool atEnd() const { return token_.kind == Token::Kind::End; }

    void advance() {
        consumed_ = token_.span.end;
        do
            token_ = nextToken(text_, token_.span.end);
        while (token_.kind == Token::Kind::Comment);
    }

    void readKey(Statement& statement) {
        while (!at("=") && !at("]") && !atEnd()) {
            const std::string spelling(token_.span.in(text_));
            if (spelling != ".") {
                const bool quoted = token_.kind == Token::Kind::String;
                statement.path.push_back(quoted ? readText(*parseToml("k = " + spelling).get("k")) : spelling);
                statement.keys.push_back(token_.span);
            }
            advance();
        }
    }

    Path readHeader() {
        Statement header{.kind = Statement::Kind::Header, .whole = token_.span};
        advance();
        const bool isListItem = at("[");
        if (isListItem)
            advance();
        readKey(header);
        while (at("]"))
            advance();
        header.whole.end = consumed_;
        // A header inside a list of tables belongs to the list's latest item.
        const Path list = isListItem ? header.path : Path{header.path.at(0)};
        if (isListItem)
            ++itemCounts_[list];
        if (const auto items = itemCounts_.find(list); items != itemCounts_.end()) {
            const auto depth = static_cast<std::ptrdiff_t>(list.size());
            header.path.insert(header.path.begin() + depth, std::to_string(items->second - 1));
            header.keys.insert(header.keys.begin() + depth, TextSpan{});
        }
        statements_.push_back(header);
        return header.path;
    }

    void readAssignment(const Path& scope, bool isInline) {
        Statement statement{.path = scope, .scope = scope.size(), .whole = token_.span, .isInline = isInline};
        readKey(statement);
        advance();
        readValue(std::move(statement));
    }

    void readValue(Statement statement) {
        const std::size_t index = statements_.size();
        const Path path = statement.path;
        statement.value = token_.span;
        statement.kind = at("{") ? Statement::Kind::InlineTable : Statement::Kind::Plain;
        statements_.push_back(std::move(statement));
        if (at("{"))
            readInlineTable(path);
        else if (at("["))
            readArray(path);
        else
            while (!at(",") && !at("}") && token_.kind != Token::Kind::Newline && !atEnd())
                advance();
        statements_[index].value.end = statements_[index].whole.end = consumed_;
    }

    void readInlineTable(const Path& path) {
        advance();
        while (!at("}") && !atEnd()) {
            if (at(","))
                advance();
            else
                readAssignment(path, true);
        }
        advance();
    }

    void readArray(const Path& path) {
        int depth = 0;
        int items = 0;
        do {
            if (at("{")) {
                readValue({.path = path + Path{std::to_string(items++)},
                           .scope = path.size(),
                           .keys = {TextSpan{}},
                           .whole = token_.span,
                           .isInline = true});
                continue;
            }
            depth += at("[") ? 1 : at("]") ? -1 : 0;
            advance();
        } while (depth > 0 && !atEnd());
    }

    std::string_view text_;
    Token token_;
    std::size_t consumed_ = 0;
    std::map<Path, int> itemCounts_;
    std::vector<Statement> statements_;
};

} // namespace

Token nextToken(std::string_view text, std::size_t from) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (from == 0 && text.starts_with(byteOrderMark))
        from = byteOrderMark.size();
    const std::size_t start = text.find_first_not_of(" \t\r", from);
    if (start == std::string_view::npos)
        return {Token::Kind::End, {text.size(), text.size()}};
    const auto upTo = [&](std::string_view stops) { return std::min(text.find_first_of(stops, start), text.size()); };
    const char first = text[start];
    if (first == '\n')
        return {Token::Kind::Newline, {start, start + 1}};
    if (first == '#')
        return {Token::Kind::Comment, {start, upTo("\r\n")}};
    if (first == '"' || first == '\'')
        return {Token::Kind::String, {start, endOfString(text, start)}};
    if (std::string_view("[]{}=,.").find(first) != std::string_view::npos)
        return {Token::Kind::Symbol, {start, start + 1}};
    return {Token::Kind::Word, {start, upTo("[]{}=,.#\"' \t\r\n")}};
}

std::vector<Statement> outlineOf(std::string_view text) {
    return Outliner(text).read();
}

} // namespace lab
