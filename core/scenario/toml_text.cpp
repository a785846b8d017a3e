#include "core/scenario/toml_text.h"

#include "core/scenario/text.h"

#include <algorithm>

namespace lab {
namespace {

std::size_t sharedParts(const Path& one, const Path& other) {
    return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

Path slice(const Path& path, std::size_t from, std::size_t until) {
    return {path.begin() + static_cast<std::ptrdiff_t>(from), path.begin() + static_cast<std::ptrdiff_t>(until)};
}

std::string assignment(const Path& path, std::size_t scope, const std::string& value) {
    return keyText(slice(path, scope, path.size())) + " = " + value;
}

} // namespace

TomlText::TomlText(std::string text)
    : text_(std::move(text)), newline_(text_.find("\r\n") == std::string::npos ? "\n" : "\r\n"),
      outline_(outlineOf(text_)) {}

bool TomlText::has(const Path& path) const {
    return std::ranges::any_of(outline_, [&](const Statement& statement) { return startsWith(statement.path, path); });
}

void TomlText::set(const Path& path, const std::string& value) {
    if (const Statement* existing = find(path); existing && existing->kind != Statement::Kind::Header) {
        apply({{existing->value, value}});
        return;
    }
    remove(path);
    // A plain value where a table is needed, such as breaker = "none", has to make way.
    if (const Statement* parent = find(slice(path, 0, path.size() - 1));
        parent && parent->kind == Statement::Kind::Plain)
        apply({{parent->value, "{}"}});
    insert(path, value);
}

void TomlText::addTable(const Path& path) {
    if (has(path))
        return;
    const bool headersAllowed = std::ranges::none_of(outline_, [&](const Statement& statement) {
        return statement.kind != Statement::Kind::Header && statement.scope < sharedParts(statement.path, path);
    });
    if (headersAllowed)
        appendSection("[" + keyText(path) + "]", {});
    else
        insert(path, "{}");
}

void TomlText::remove(const Path& path) {
    std::vector<Splice> lines;
    const Statement* inlined = nullptr;
    for (const Statement& statement : outline_) {
        if (!startsWith(statement.path, path))
            continue;
        if (!statement.isInline)
            lines.push_back({removalSpan(statement), ""});
        else if (statement.scope < path.size())
            inlined = &statement;
    }
    if (inlined) {
        // Neighbours between braces share their commas, so they go one at a time. A list's item is only ever one.
        const bool isListItem = inlined->keys.back().end == 0;
        apply({{removalSpan(*inlined), ""}});
        if (!isListItem)
            remove(path);
    } else if (!lines.empty()) {
        apply(lines);
    }
}

void TomlText::append(const std::string& list, const std::vector<std::string>& assignments) {
    const Statement* array = find({list});
    if (!array) {
        appendSection("[[" + list + "]]", assignments);
        return;
    }
    const std::size_t inside = array->value.begin + 1;
    apply({{{inside, inside}, "{ " + joined(assignments, ", ") + " }" + (has({list, "0"}) ? ", " : "")}});
}

void TomlText::apply(const std::vector<Splice>& splices) {
    std::string result;
    std::size_t done = 0;
    for (const auto& [span, replacement] : splices) {
        result.append(text_, done, std::max(done, span.begin) - done).append(replacement);
        done = std::max(done, span.end);
    }
    text_ = std::move(result.append(text_, done));
    outline_ = outlineOf(text_);
}

// TOML lets a table be extended only where it was defined, so the new key goes beside its closest relative.
void TomlText::insert(const Path& path, const std::string& value) {
    const Statement* relative = nullptr;
    std::size_t shared = 0;
    for (const Statement& statement : outline_) {
        const std::size_t parts = sharedParts(statement.path, path);
        const bool isHeader = statement.kind == Statement::Kind::Header;
        const bool reachable = isHeader ? parts == statement.path.size() : parts >= statement.scope;
        if (parts > shared || (parts == shared && reachable)) {
            shared = parts;
            relative = reachable ? &statement : nullptr;
        }
    }
    if (relative && shared == relative->path.size()) {
        insertInto(relative, nullptr, assignment(path, shared, value));
    } else if (relative && (shared > 0 || path.size() == 1)) {
        insertInto(nullptr, relative, assignment(path, relative->scope, value));
    } else if (path.size() == 1) {
        const std::size_t start = outline_.empty() ? text_.size() : outline_.front().whole.begin;
        apply({{{start, start}, assignment(path, 0, value) + newline_}});
    } else {
        const std::optional<Section> section = findSection(path[0]);
        const std::size_t depth = std::min(path.size() - 1, std::max(shared, section ? ownerLength(*section) : 1));
        appendSection("[" + keyText(slice(path, 0, depth)) + "]", {assignment(path, depth, value)});
    }
}

void TomlText::insertInto(const Statement* table, const Statement* after, const std::string& assignment) {
    if (table && table->kind == Statement::Kind::InlineTable) {
        apply({{table->value, "{ " + assignment + " }"}});
    } else if (after && after->isInline) {
        apply({{{after->whole.end, after->whole.end}, ", " + assignment}});
    } else {
        const std::size_t end = endOfLine((table ? table : after)->whole.end);
        apply({{{end, end}, newline_ + assignment}});
    }
}

void TomlText::appendSection(const std::string& header, const std::vector<std::string>& assignments) {
    std::string section = text_.ends_with('\n') ? newline_ : newline_ + newline_;
    section += header + newline_;
    for (const std::string& line : assignments)
        section += line + newline_;
    apply({{{text_.size(), text_.size()}, section}});
}

TextSpan TomlText::removalSpan(const Statement& statement) const {
    TextSpan span = statement.whole;
    const std::size_t before = span.begin == 0 ? 0 : text_.find_last_not_of(" \t", span.begin - 1) + 1;
    if (statement.isInline) {
        const Token next = nextToken(text_, span.end);
        if (next.span.in(text_) == ",")
            return {before, next.span.end};
        return {before > 0 && text_[before - 1] == ',' ? before - 1 : before, span.end};
    }
    span = {before, std::min(text_.find('\n', span.end), text_.size() - 1) + 1};
    if (statement.kind == Statement::Kind::Header &&
        std::string_view(text_).substr(0, before).ends_with("\n" + newline_))
        span.begin -= newline_.size();
    return span;
}

std::size_t TomlText::endOfLine(std::size_t from) const {
    return std::min(text_.find_first_of("\r\n", from), text_.size());
}

const Statement* TomlText::find(const Path& path) const {
    const auto found = std::ranges::find(outline_, path, &Statement::path);
    return found == outline_.end() ? nullptr : &*found;
}

} // namespace lab
