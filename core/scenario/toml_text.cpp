#include "core/scenario/toml_text.h"

#include "core/scenario/text.h"

#include <algorithm>
#include <utility>

namespace lab {
namespace {

std::size_t sharedParts(const Path& one, const Path& other) {
    return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

Path slice(const Path& path, std::size_t from, std::size_t until) {
    return {path.begin() + static_cast<std::ptrdiff_t>(from), path.begin() + static_cast<std::ptrdiff_t>(until)};
}

/// The length of the shortest of these that `path` starts with, or 0.
std::size_t shortestStartIn(const std::set<Path>& starts, const Path& path) {
    Path start;
    for (const std::string& part : path) {
        start.push_back(part);
        if (starts.contains(start))
            return start.size();
    }
    return 0;
}

std::string assignment(const Path& path, std::size_t scope, const std::string& value) {
    return keyText(slice(path, scope, path.size())) + " = " + value;
}

} // namespace

TomlText::TomlText(std::string text)
    : text_(std::move(text)), newline_(text_.find("\r\n") == std::string::npos ? "\n" : "\r\n") {
    outline();
}

void TomlText::outline() {
    outline_ = outlineOf(text_);
    places_ = {{Path(), Place()}};
    for (const Statement& statement : outline_) {
        Path start;
        for (std::size_t parts = 0;; start.push_back(statement.path[parts++])) {
            Place& place = places_[start];
            const bool whole = parts == statement.path.size();
            if (statement.kind == Statement::Kind::Header ? whole : parts >= statement.scope)
                place.lastRelative = &statement;
            if (whole) {
                place.own = &statement;
                break;
            }
        }
    }
}

std::string TomlText::text() const {
    std::vector<Splice> splices = deferred_;
    std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return splice.span.begin; });
    return spliced(splices) + newSections_;
}

bool TomlText::has(const Path& path) {
    flushAround(path);
    return places_.contains(path);
}

void TomlText::set(const Path& path, const std::string& value) {
    flushAround(path);
    if (const Statement* existing = find(path); existing && existing->kind != Statement::Kind::Header) {
        defer(path, {existing->value, value});
        return;
    }
    remove(path);
    // A plain value where a table is needed, such as breaker = "none", has to make way.
    if (const Statement* parent = find(slice(path, 0, path.size() - 1));
        parent && parent->kind == Statement::Kind::Plain)
        set(Path(parent->path), "{}");
    flushAround(path);
    insert(path, value);
}

void TomlText::addTable(const Path& path) {
    flush();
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

void TomlText::removeAll(const std::set<Path>& paths) {
    if (std::ranges::none_of(paths, [&](const Path& path) { return has(path); }))
        return;
    flush();
    // Neighbours between braces share their commas, so they go one at a time, from the last back.
    for (std::size_t before = text_.size();;) {
        std::vector<Splice> lines;
        const Statement* inlined = nullptr;
        for (const Statement& statement : outline_) {
            const std::size_t parts = shortestStartIn(paths, statement.path);
            if (parts > 0 && !statement.isInline)
                lines.push_back({removalSpan(statement), ""});
            else if (statement.scope < parts && statement.whole.begin < before)
                inlined = &statement;
        }
        if (!inlined) {
            apply(lines);
            return;
        }
        const TextSpan span = removalSpan(*inlined);
        before = span.begin;
        apply({{span, ""}});
    }
}

void TomlText::comment(const std::map<Path, std::string>& comments) {
    flush();
    std::vector<Splice> splices;
    std::string last;
    for (const Statement& statement : outline_) {
        const auto found = comments.find(statement.path);
        const std::string words = found == comments.end() ? "" : found->second;
        const std::size_t line = text_.rfind('\n', statement.whole.begin) + 1;
        if (words != std::exchange(last, words) && !words.empty())
            splices.push_back({{line, line}, "# " + words + newline_});
    }
    apply(splices);
}

void TomlText::append(const std::string& list, const std::vector<std::string>& assignments) {
    flush();
    const Statement* array = find({list});
    if (!array) {
        appendSection("[[" + list + "]]", assignments);
        return;
    }
    const std::size_t inside = array->value.begin + 1;
    apply({{{inside, inside}, "{ " + joined(assignments, ", ") + " }" + (has({list, "0"}) ? ", " : "")}});
}

void TomlText::defer(const Path& path, Splice splice) {
    deferred_.push_back(std::move(splice));
    deferredPaths_.insert(path);
}

void TomlText::flush() {
    if (deferredPaths_.empty())
        return;
    text_ = text();
    deferred_.clear();
    deferredPaths_.clear();
    newSections_.clear();
    lastNewTable_.clear();
    outline();
}

/// The outline is out of date only above and below the paths that wait.
bool TomlText::flushAround(const Path& path) {
    const auto below = deferredPaths_.lower_bound(path);
    const bool stale =
        shortestStartIn(deferredPaths_, path) > 0 || (below != deferredPaths_.end() && startsWith(*below, path));
    if (stale)
        flush();
    return stale;
}

std::string TomlText::spliced(const std::vector<Splice>& splices) const {
    std::string result;
    std::size_t done = 0;
    for (const auto& [span, replacement] : splices) {
        result.append(text_, done, std::max(done, span.begin) - done).append(replacement);
        done = std::max(done, span.end);
    }
    return result.append(text_, done);
}

void TomlText::apply(const std::vector<Splice>& splices) {
    if (splices.empty())
        return;
    text_ = spliced(splices);
    outline();
}

// TOML lets a table be extended only where it was defined, so the new key goes beside its closest relative.
void TomlText::insert(const Path& path, const std::string& value) {
    std::size_t shared = path.size();
    while (!places_.contains(slice(path, 0, shared)))
        --shared;
    const Statement* relative = places_.at(slice(path, 0, shared)).lastRelative;
    if (relative && shared == relative->path.size()) {
        insertInto(relative, nullptr, path, assignment(path, shared, value));
    } else if (relative && (shared > 0 || path.size() == 1)) {
        insertInto(nullptr, relative, path, assignment(path, relative->scope, value));
    } else if (path.size() == 1) {
        const std::size_t start = outline_.empty() ? text_.size() : outline_.front().whole.begin;
        defer(path, {{start, start}, assignment(path, 0, value) + newline_});
    } else {
        const std::optional<Section> section = findSection(path[0]);
        const std::size_t depth = std::min(path.size() - 1, std::max(shared, section ? ownerLength(*section) : 1));
        const Path table = slice(path, 0, depth);
        if (table != lastNewTable_ && flushAround(table)) {
            // A key that was waiting may be the relative, and then a header would define its table twice.
            insert(path, value);
            return;
        }
        if (table != std::exchange(lastNewTable_, table))
            newSections_ += gapBeforeSection() + "[" + keyText(table) + "]" + newline_;
        newSections_ += assignment(path, depth, value) + newline_;
        deferredPaths_.insert(path);
    }
}

void TomlText::insertInto(const Statement* table, const Statement* after, const Path& path,
                          const std::string& assignment) {
    if (table && table->kind == Statement::Kind::InlineTable) {
        defer(table->path, {table->value, "{ " + assignment + " }"});
    } else if (after && after->isInline) {
        defer(path, {{after->whole.end, after->whole.end}, ", " + assignment});
    } else {
        const std::size_t end = endOfLine((table ? table : after)->whole.end);
        defer(path, {{end, end}, newline_ + assignment});
    }
}

void TomlText::appendSection(const std::string& header, const std::vector<std::string>& assignments) {
    flush();
    std::string section = gapBeforeSection() + header + newline_;
    for (const std::string& line : assignments)
        section += line + newline_;
    apply({{{text_.size(), text_.size()}, section}});
}

std::string TomlText::gapBeforeSection() const {
    return text_.ends_with('\n') || !newSections_.empty() ? newline_ : newline_ + newline_;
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
    const auto found = places_.find(path);
    return found == places_.end() ? nullptr : found->second.own;
}

} // namespace lab
