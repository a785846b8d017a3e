#pragma once

#include "core/analysis/healthy_day.h"
#include "core/export/sheet.h"
#include "core/lessons/lesson.h"

namespace lab {

/// The hand-in, before it has a format. All of its text is plain: each writer escapes it.
struct Report {
    enum class Chart : std::uint8_t { OverTime, Tails, Budget };
    struct Heading {
        std::string text;
        bool startsPage = false;
    };
    struct Paragraph {
        std::string text;
    };
    struct Listing {
        std::string text;
    };
    struct Figure {
        Chart chart;
        std::string caption;
    };
    using Block = std::variant<Heading, Paragraph, Listing, Figure, Sheet>;

    std::string title;
    std::vector<Block> blocks{};
};

/// `lesson` may be null. The runs are those of `table`, which was made with `options`.
Report reportOf(const ScenarioFile& file, const Comparison& table, const TableOptions& options, const Lesson* lesson,
                HealthyDays& days, Supervisor* supervisor = nullptr);

/// Gives the address of a chart's picture.
using ChartSource = std::function<std::string(Report::Chart)>;
std::string toHtml(const Report& report, const ChartSource& charts);
std::string toMarkdown(const Report& report, const ChartSource& charts);

} // namespace lab
