#include "core/export/report.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab {
namespace {

std::string escapedMarkdown(const std::string& text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("\\`*_[]|#~$!").find(letter) != std::string_view::npos)
            escaped += '\\';
        escaped += letter;
    }
    return replaced(replaced(replaced(escapedHtml(escaped), "&quot;", "\""), "\r", ""), "\n", "<br>");
}

struct HtmlWriter {
    const ChartSource& charts;

    std::string operator()(const Report::Heading& block) const {
        return fmt::format("<h2{}>{}</h2>\n", block.startsPage ? " style=\"page-break-before: always\"" : "",
                           escapedHtml(block.text));
    }
    std::string operator()(const Report::Paragraph& block) const {
        return fmt::format("<p>{}</p>\n", escapedHtml(block.text));
    }
    std::string operator()(const Report::Listing& block) const {
        return fmt::format("<pre>{}</pre>\n", escapedHtml(block.text));
    }

    std::string operator()(const Report::Figure& block) const {
        return fmt::format("<p><img src=\"{0}\" alt=\"{1}\" width=\"610\"><br><small>{1}</small></p>\n",
                           charts(block.chart), escapedHtml(block.caption));
    }

    std::string operator()(const Sheet& sheet) const {
        std::string html = "<table width=\"100%\">\n<thead><tr>";
        for (std::size_t column = 0; column < sheet.header.size(); ++column) {
            const bool numbers = !sheet.rows.empty() && sheet.rows[0][column].isNumber;
            html +=
                fmt::format("<th align=\"{}\">{}</th>", numbers ? "right" : "left", escapedHtml(sheet.header[column]));
        }
        html += "</tr></thead>\n";
        for (const auto& row : sheet.rows) {
            html += "<tr>";
            for (const Cell& cell : row)
                html += fmt::format("<td{}>{}</td>", cell.isNumber ? " align=\"right\"" : "",
                                    replaced(escapedHtml(textOf(cell)), "\n", "<br>"));
            html += "</tr>\n";
        }
        return html + "</table>\n";
    }
};

struct MarkdownWriter {
    const ChartSource& charts;
    std::string pictures{}; ///< Kept for the end, so that the text stays readable.

    std::string operator()(const Report::Heading& block) const { return "## " + escapedMarkdown(block.text) + "\n\n"; }
    std::string operator()(const Report::Paragraph& block) const { return escapedMarkdown(block.text) + "\n\n"; }

    std::string operator()(const Report::Listing& block) const {
        std::string fence = "```";
        while (block.text.find(fence) != std::string::npos)
            fence += fence;
        return fmt::format("{0}toml\n{1}\n{0}\n\n", fence, trimmed(block.text));
    }

    std::string operator()(const Report::Figure& block) {
        pictures += fmt::format("[chart-{}]: {}\n", static_cast<int>(block.chart), charts(block.chart));
        return fmt::format("![{}][chart-{}]\n\n", escapedMarkdown(block.caption), static_cast<int>(block.chart));
    }

    std::string operator()(const Sheet& sheet) const {
        std::string text;
        const auto addLine = [&](const auto& cells) {
            for (const auto& cell : cells)
                text += "| " + escapedMarkdown(textOf(cell)) + " ";
            text += "|\n";
        };
        addLine(sheet.header);
        addLine(std::vector<std::string>(sheet.header.size(), "---"));
        for (const auto& row : sheet.rows)
            addLine(row);
        return text + "\n";
    }
};

} // namespace

std::string toHtml(const Report& report, const ChartSource& charts) {
    std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>
body {{ font-family: sans-serif; max-width: 720px; margin-left: auto; margin-right: auto; color: #1b1f24; background: white; }}
table {{ border-collapse: collapse; }}
th, td {{ padding: 3px 6px; border-bottom: 1px solid #d0d5db; }}
th {{ background: #eef1f4; }}
img {{ width: 100%; }}
pre {{ white-space: pre-wrap; font-size: small; }}
</style>
</head>
<body>
<h1>{0}</h1>
)",
                                   escapedHtml(report.title));
    for (const Report::Block& block : report.blocks)
        html += std::visit(HtmlWriter{charts}, block);
    return html + "</body>\n</html>\n";
}

std::string toMarkdown(const Report& report, const ChartSource& charts) {
    MarkdownWriter writer{charts};
    std::string text = "# " + escapedMarkdown(report.title) + "\n\n";
    for (const Report::Block& block : report.blocks)
        text += std::visit(writer, block);
    return text + writer.pictures;
}

} // namespace lab
