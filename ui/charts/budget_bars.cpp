#include "ui/charts/budget_bars.h"

#include "ui/document/qt_text.h"

#include <QCoreApplication>
#include <cmath>
#include <span>

namespace lab {
namespace {

QString tr(const char* text) {
    return QCoreApplication::translate("BudgetBars", text);
}

struct Piece {
    QString name;
    Time length = 0;
    bool starved = false;
};

/// Calls made in parallel share one piece, as long as the slowest.
std::vector<Piece> piecesOf(const ChainBudget& chain, Time BudgetSegment::* length) {
    std::vector<Piece> pieces;
    for (const BudgetSegment& segment : chain.segments) {
        if (segment.lane == 0)
            pieces.emplace_back();
        Piece& piece = pieces.back();
        piece.name += (segment.lane == 0 ? "" : " + ") + toQt(segment.name);
        piece.length = std::max(piece.length, segment.*length);
        piece.starved = piece.starved || (length == &BudgetSegment::allowed && segment.isStarved());
    }
    return pieces;
}

void addBar(BarChart::Content& content, const QString& name, const std::vector<Piece>& pieces, const Theme& theme) {
    constexpr std::size_t mostPieces = 24;
    const qsizetype category = content.categories.size();
    content.categories << name;
    double total = 0;
    for (std::size_t index = 0; index < std::min(mostPieces, pieces.size()); ++index) {
        // Each place in the chain has two series, so that a starved call can take the warning colour.
        while (content.series.size() < 2 * index + 2)
            content.series.push_back({"",
                                      {},
                                      content.series.size() % 2 == 1
                                          ? theme.bad
                                          : Theme::mix(theme.accent, theme.paper, index % 2 == 0 ? 0.15 : 0.6)});
        const Piece& piece = pieces[index];
        BarChart::Series& series = content.series[2 * index + (piece.starved ? 1 : 0)];
        series.values.resize(category + 1);
        series.labels.resize(category + 1);
        series.values[category] = std::clamp(inMilliseconds(piece.length), 0.0, std::max(0.0, content.maximum - total));
        series.labels[category] =
            piece.name + "\n" + (piece.length == never ? tr("has no limit →") : durationText(piece.length));
        total += series.values[category];
    }
}

BarChart::Content inSecondsInstead(BarChart::Content content) {
    content.format = "%g s";
    content.maximum /= 1000;
    for (BarChart::Marker& marker : content.markers)
        marker.value /= 1000;
    for (BarChart::Series& series : content.series)
        for (double& value : series.values)
            value /= 1000;
    return content;
}

} // namespace

BarChart::Content budgetBars(const std::vector<ChainBudget>& chains, const Theme& theme) {
    constexpr std::size_t mostChains = 6;
    const std::span shown = std::span(chains).first(std::min(mostChains, chains.size()));
    Time longest = 0;
    for (const ChainBudget& chain : shown) {
        for (const BudgetSegment& segment : chain.segments)
            longest = std::max(longest,
                               segment.start == never
                                   ? 0
                                   : plus(segment.start, segment.wanted == never ? segment.start / 3 : segment.wanted));
        longest = std::max(longest, chain.deadline == never ? 0 : chain.deadline);
    }
    const double quarter = inMilliseconds(longest == 0 ? second : longest) * 1.15 / 4;
    const double decade = std::pow(10, std::floor(std::log10(quarter)));
    const double unit = quarter < 3 * decade ? decade / 2 : decade;
    BarChart::Content content{
        .categories = {}, .series = {}, .maximum = 4 * std::ceil(quarter / unit) * unit, .format = "%g ms"};
    for (const ChainBudget& chain : shown) {
        const auto add = [&](const QString& name, Time BudgetSegment::* length) {
            if (chain.deadline != never)
                content.markers.push_back({static_cast<int>(content.categories.size()), inMilliseconds(chain.deadline),
                                           length == &BudgetSegment::wanted ? tr("deadline") : ""});
            addBar(content, name, piecesOf(chain, length), theme);
        };
        add(toQt(chain.traffic), &BudgetSegment::wanted);
        if (chain.clipped < chain.course)
            add(tr("%1, budgeted").arg(toQt(chain.traffic)), &BudgetSegment::allowed);
    }
    for (BarChart::Series& series : content.series)
        series.values.resize(content.categories.size());
    return content.maximum < 4000 ? content : inSecondsInstead(content);
}

} // namespace lab
