#pragma once

#include "core/scenario/outline.h"

#include <set>

namespace lab {

/// Edits valid TOML in place, so that comments and layout survive. Values are given as TOML text.
///
/// Outlining the text is what costs, so values for unrelated keys are saved up and spliced in together.
class TomlText {
public:
    explicit TomlText(std::string text);
    TomlText(const TomlText&) = delete;
    TomlText& operator=(const TomlText&) = delete;
    ~TomlText() = default;

    std::string text() const;
    /// Whether there is anything at or below the path.
    bool has(const Path& path);
    void set(const Path& path, const std::string& value);
    /// Adds an empty table, unless it is there already.
    void addTable(const Path& path);
    /// Removes everything at or below the path. Whole-line comments stay.
    void remove(const Path& path) { removeAll({path}); }
    /// An index in a path counts the items as they are before any of them goes.
    void removeAll(const std::set<Path>& paths);
    /// Adds an item to a top-level list of tables.
    void append(const std::string& list, const std::vector<std::string>& assignments);

    /// Writes each on a line of its own above its key, unless the key before it has the same one.
    void comment(const std::map<Path, std::string>& comments);

    /// Respells every key part for which `matches(path, index of the part)` holds.
    template <class Matches>
    void renameKeys(Matches matches, const std::string& name) {
        flush();
        std::vector<Splice> splices;
        for (const Statement& statement : outline_)
            for (std::size_t part = statement.scope; part < statement.path.size(); ++part)
                if (matches(statement.path, part))
                    splices.push_back({statement.keys[part - statement.scope], keyText({name})});
        apply(splices);
    }

private:
    struct Splice {
        TextSpan span;
        std::string replacement;
    };

    /// What the text has at one path, or on the way to longer ones.
    struct Place {
        const Statement* own = nullptr;
        const Statement* lastRelative = nullptr; ///< The last one beside which a key can be added below the path.
    };

    void outline();
    std::string spliced(const std::vector<Splice>& splices) const;
    void apply(const std::vector<Splice>& splices);
    void defer(const Path& path, Splice splice);
    void flush();
    bool flushAround(const Path& path);
    void insert(const Path& path, const std::string& value);
    void insertInto(const Statement* table, const Statement* after, const Path& path, const std::string& assignment);
    void appendSection(const std::string& header, const std::vector<std::string>& assignments);
    std::string gapBeforeSection() const;
    TextSpan removalSpan(const Statement& statement) const;
    std::size_t endOfLine(std::size_t from) const;
    const Statement* find(const Path& path) const;

    std::string text_;
    std::string newline_;
    std::vector<Statement> outline_;
    std::map<Path, Place> places_;
    std::vector<Splice> deferred_;
    std::set<Path> deferredPaths_;
    std::string newSections_;
    Path lastNewTable_;
};

} // namespace lab
