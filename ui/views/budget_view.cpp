#include "ui/views/budget_view.h"

#include "ui/charts/budget_bars.h"
#include "ui/document/qt_text.h"

#include <QScrollBar>

namespace lab {
namespace {

QString figure(Time time) {
    return "<b>" + (time == never ? BudgetView::tr("unbounded") : durationText(time)) + "</b>";
}

QString coloured(const QString& html, const QColor& colour) {
    return QString("<span style='color:%1'>%2</span>").arg(colour.name(), html);
}

QString layersOf(const ChainBudget& chain, const Theme& theme) {
    constexpr std::size_t mostLayers = 12;
    QString html;
    if (std::ranges::none_of(chain.nestings, [](const Nesting& nesting) { return nesting.depth > 0; }))
        return html;
    for (const Nesting& nesting : std::span(chain.nestings).first(std::min(mostLayers, chain.nestings.size()))) {
        html += "<br>" + QString("&nbsp;&nbsp;").repeated(static_cast<qsizetype>(nesting.depth)) +
                QString("%1 → %2: %3")
                    .arg(toHtmlText(nesting.link.caller), toHtmlText(nesting.link.callee), durationText(nesting.limit));
        if (nesting.limit != never && nesting.outer != never)
            html += ", " + (nesting.margin() > 0
                                ? BudgetView::tr("margin %1").arg(durationText(nesting.margin()))
                                : coloured(nesting.margin() == 0
                                               ? BudgetView::tr("no margin")
                                               : BudgetView::tr("%1 too long").arg(durationText(-nesting.margin())),
                                           theme.bad));
    }
    return html;
}

QString summaryOf(const ChainBudget& chain, const Theme& theme) {
    QString html = BudgetView::tr("<b>%1</b>: own work plus read timeouts is %2")
                       .arg(toHtmlText(chain.traffic), figure(chain.course));
    if (chain.deadline == never)
        html += BudgetView::tr(", with no deadline.");
    else if (chain.course <= chain.deadline)
        html += ", " +
                coloured(BudgetView::tr("which fits the %1 deadline.").arg(durationText(chain.deadline)), theme.good);
    else
        html += ", " + coloured(BudgetView::tr("past the %1 deadline.").arg(durationText(chain.deadline)), theme.bad);
    if (chain.clipped < chain.course)
        html += BudgetView::tr(" The budget cuts it to %1.").arg(figure(chain.clipped));
    for (const BudgetSegment& segment : chain.segments)
        if (segment.isClipped() && segment.link) {
            const QString sentence = BudgetView::tr(" It leaves %1 %2, %3 its p99 of %4.")
                                         .arg(toHtmlText(segment.name), durationText(segment.allowed),
                                              segment.isStarved() ? BudgetView::tr("below") : BudgetView::tr("above"),
                                              durationText(segment.healthyP99));
            html += segment.isStarved() ? coloured(sentence, theme.bad) : sentence;
        }
    html += BudgetView::tr("<br>True bound, with queues, handshakes and trickles: %1").arg(figure(chain.bound));
    html += chain.bound == never ? ", " + BudgetView::tr("since %1.").arg(toHtmlText(chain.whyUnbounded)) : ".";
    return "<p style='margin:0 0 6px 0'>" + html + layersOf(chain, theme) + "</p>";
}

} // namespace

BudgetView::BudgetView(Session& owner) : DetailView(owner) {
    bars_->setAccessibleName(tr("Worst case against the deadline"));
    text_->setAccessibleName(tr("The worst cases in words"));
    setFocusProxy(text_);
    text_->setFrameShape(QFrame::NoFrame);
    QHBoxLayout* layout = rowOf({bars_, text_});
    layout->setSpacing(0);
    layout->setStretch(0, 3);
    layout->setStretch(1, 2);
    setLayout(layout);
    connect(&owner.insights, &Insights::changed, this, &BudgetView::invalidate);
}

void BudgetView::refresh(const Results& results) {
    const System after = results.of(Side::After).world().at(never);
    std::vector<ChainBudget> chains;
    chains.reserve(results.graph.traffics.size());
    for (const std::string& traffic : results.graph.traffics)
        chains.push_back(budgetOf(after, traffic, session().insights.healthy()));
    std::ranges::stable_partition(chains, [](const ChainBudget& chain) { return chain.deadline != never; });
    const Theme theme(palette());
    bars_->setContent(budgetBars(chains, theme));
    QString html;
    for (const ChainBudget& chain : chains)
        html += summaryOf(chain, theme);
    if (html == html_)
        return;
    const int scrolled = text_->verticalScrollBar()->value();
    text_->setHtml(html_ = html);
    text_->verticalScrollBar()->setValue(scrolled);
}

} // namespace lab
