#include "core/export/sheet.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <csv.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <ranges>

namespace lab {
namespace {

constexpr std::string_view formulaStarts = "=+-@";

/// A spreadsheet that is told another separator than ours loses track of the quotes. It then starts a cell at each
/// such sign inside a text, and at each line break, so no formula may start there either.
std::string withoutInnerFormulas(const std::string& text) {
    std::string inert;
    bool startsCell = false;
    for (const char letter : text) {
        if (startsCell && formulaStarts.find(letter) != std::string_view::npos)
            inert += '\'';
        inert += letter;
        if (letter != ' ' && letter != '"')
            startsCell = std::string_view(",;\t\r\n").find(letter) != std::string_view::npos;
    }
    return inert;
}

std::string inertText(const std::string& text) {
    const std::string word = lowered(trimmed(text));
    const bool formula = word.find_first_of(formulaStarts) == 0;
    const bool numberOrDate = word.find_first_of("0123456789") != std::string::npos &&
                              word.find_first_not_of("0123456789 .,:/-+e%$()") == std::string::npos;
    return (formula || numberOrDate || word == "true" || word == "false" ? "'" : "") + withoutInnerFormulas(text);
}

std::string fieldOf(const Cell& cell, DecimalMark mark, char separator) {
    if (cell.isNumber)
        return textOf(cell, mark);
    std::string text = inertText(textOf(cell, mark));
    // What is pasted may land in plain text, where needless quotes would show.
    if (text.find_first_of(separator == '\t' ? "\"\t\r\n" : ",;\"\t\r\n") == std::string::npos)
        return text;
    std::string quoted(2 * text.size() + 2, '\0');
    quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    return quoted;
}

std::string separated(const Sheet& sheet, DecimalMark mark, char separator, std::string_view newline) {
    std::string text;
    const auto addLine = [&](const auto& cells) {
        for (const auto& cell : cells)
            text.append(fieldOf(cell, mark, separator)).push_back(separator);
        text.replace(text.size() - 1, 1, newline);
    };
    addLine(sheet.header);
    std::ranges::for_each(sheet.rows, addLine);
    return text;
}

std::size_t widthOf(const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; }));
}

} // namespace

std::string textOf(const Cell& cell, DecimalMark mark) {
    if (cell.hasFigures) {
        std::string text;
        for (const auto& letters : std::views::split(cell.text, ' ')) {
            Cell word(std::string(letters.begin(), letters.end()));
            word.isNumber = word.text.find_first_not_of("0123456789.") == std::string::npos &&
                            std::ranges::count(word.text, '.') == 1;
            text += (text.empty() ? "" : " ") + textOf(word, mark);
        }
        return text;
    }
    const std::size_t point = cell.isNumber ? cell.text.find('.') : std::string::npos;
    if (point == std::string::npos)
        return cell.text;
    std::string text = cell.text;
    text[point] = mark == DecimalMark::Comma ? ',' : '.';
    return text.size() - point == 4 ? text + '0' : text;
}

std::string toCsv(const Sheet& sheet, DecimalMark mark) {
    const std::string text = separated(sheet, mark, mark == DecimalMark::Comma ? ';' : ',', "\r\n");
    const bool ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    return ascii ? text : "\xEF\xBB\xBF" + text;
}

std::string toTabSeparated(const Sheet& sheet, DecimalMark mark) {
    return separated(sheet, mark, '\t', "\n");
}

/// A spreadsheet takes this from the clipboard too, so its text is made as safe.
std::string toHtmlTable(const Sheet& sheet, DecimalMark mark) {
    std::string html =
        R"(<meta charset="utf-8"><table border="1" cellpadding="4" style="border-collapse: collapse"><tr>)";
    for (const std::string& title : sheet.header)
        html += "<th>" + escapedHtml(inertText(title)) + "</th>";
    for (const auto& row : sheet.rows) {
        html += "</tr><tr>";
        for (const Cell& cell : row)
            html += (&cell == row.data() ? "<td>" : "<td align=\"right\">") +
                    escapedHtml(cell.isNumber ? textOf(cell, mark) : inertText(cell.text)) + "</td>";
    }
    return html + "</tr></table>";
}

std::string toAlignedText(const Sheet& sheet, DecimalMark mark) {
    std::vector<std::vector<Cell>> lines{{sheet.header.begin(), sheet.header.end()}};
    lines.insert(lines.end(), sheet.rows.begin(), sheet.rows.end());
    std::vector<std::size_t> widths(sheet.header.size());
    std::vector<bool> numeric(sheet.header.size());
    for (auto& line : lines)
        for (std::size_t column = 0; column < line.size(); ++column) {
            line[column].text = textOf(line[column], mark);
            // A control character in a student's answer must not break the row or reach the terminal.
            std::ranges::replace_if(line[column].text, [](unsigned char byte) { return byte < 0x20; }, ' ');
            widths[column] = std::max(widths[column], widthOf(line[column].text));
            numeric[column] = numeric[column] || line[column].isNumber;
        }
    std::string text;
    for (const auto& line : lines) {
        for (std::size_t column = 0; column < line.size(); ++column) {
            const std::string padding(widths[column] - widthOf(line[column].text), ' ');
            text += (numeric[column] ? padding + line[column].text : line[column].text + padding) + "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

std::string toJson(const Sheet& sheet) {
    auto list = nlohmann::ordered_json::array();
    for (const auto& row : sheet.rows) {
        auto& object = list.emplace_back(nlohmann::ordered_json::object());
        for (std::size_t column = 0; column < row.size(); ++column) {
            const Cell& cell = row[column];
            auto& value = object[sheet.header[column]];
            if (!cell.text.empty())
                value = cell.isNumber ? nlohmann::ordered_json::parse(cell.text) : nlohmann::ordered_json(cell.text);
        }
    }
    return list.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

} // namespace lab
