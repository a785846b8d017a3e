#include "ui/views/budget_view.h"

#include "core/scenario/path.h"
#include "ui/document/qt_text.h"

#include <QScrollArea>

namespace lab {
namespace {

QString worstCaseInWords(const ChainBudget& chain) {
    const auto figure = [](Time time) { return time == never ? BudgetView::tr("unbounded") : durationText(time); };
    QString text =
        BudgetView::tr("The own work of %1 plus its timeouts is %2").arg(toQt(chain.service), figure(chain.course));
    text += chain.deadline == never ? BudgetView::tr(", with no deadline.")
            : chain.course <= chain.deadline
                ? BudgetView::tr(", which fits the %1 deadline.").arg(durationText(chain.deadline))
                : BudgetView::tr(", past the %1 deadline.").arg(durationText(chain.deadline));
    if (chain.course == chain.workTimeout && chain.course != never)
        text += BudgetView::tr(" Its work timeout ends it there.");
    if (chain.clipped < chain.course)
        text += (chain.onlyCancels ? BudgetView::tr(" Cancelling cuts it to %1.")
                                   : BudgetView::tr(" The budget cuts it to %1."))
                    .arg(figure(chain.clipped));
    const auto clipped = std::ranges::find_if(
        chain.segments, [](const BudgetSegment& segment) { return segment.isClipped() && segment.link; });
    if (clipped != chain.segments.end())
        text += BudgetView::tr(" It leaves %1 %2, %3 its p99 of %4.")
                    .arg(toQt(clipped->name), durationText(clipped->allowed),
                         clipped->isStarved() ? BudgetView::tr("below") : BudgetView::tr("above"),
                         durationText(clipped->healthyP99));
    text += BudgetView::tr(" With queues, handshakes and trickles too, the true bound is %1").arg(figure(chain.bound));
    return text + (chain.bound == never ? BudgetView::tr(", since %1.").arg(toQt(chain.whyUnbounded)) : ".");
}

} // namespace

BudgetView::BudgetView(Session& owner) : DetailView(owner) {
    setFocusProxy(figure_);
    figure_->letChange(owner);
    traffic_->setObjectName("budget traffic");
    words_->setObjectName("budget in words");
    words_->setAlignment(Qt::AlignTop);
    words_->setContentsMargins(8, 0, 8, 0);
    auto* scroll = new QScrollArea;
    scroll->setWidget(figure_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    QLabel* title = headingLabel(tr("The unluckiest request of"));
    title->setWordWrap(false);
    QHBoxLayout* tools = rowOf({title, traffic_, nullptr});
    tools->setContentsMargins(8, 2, 4, 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(tools);
    layout->addWidget(scroll, 1);
    layout->addWidget(words_);
    connect(traffic_, &QComboBox::textActivated, this, [this](const QString& name) {
        chosen_ = name.toStdString();
        showChain();
    });
    connect(&owner.document, &Document::opened, this, [this] { chosen_.clear(); });
    connect(&owner.document, &Document::changed, this, &BudgetView::showChain);
    connect(&owner, &Session::draggingChanged, this, &BudgetView::showChain);
    connect(&owner.insights, &Insights::changed, this, &BudgetView::showChain);
}

void BudgetView::refresh(const Results& /*results*/) {
    showChain();
}

/// A worst case needs no run, so this follows the document itself.
void BudgetView::showChain() {
    if (!isVisible())
        return;
    const Scenario& scenario = session().played();
    const System after = (session().table().healthy ? scenario.healthy() : scenario).finalAfter();
    const auto interest = [&](const std::string& name) {
        const bool hasSlider = std::ranges::count(session().mainSliders(), addressOf(&Traffic::deadline, name)) > 0;
        return std::tuple(name == (session().isDragging() ? figure_->chain().traffic : chosen_), hasSlider,
                          after.traffics.at(name).deadline != never,
                          after.route(name, after.traffics.at(name).to).size());
    };
    const std::vector<std::string> names = namesIn(after.traffics);
    const std::string traffic = std::ranges::max(names, {}, interest);
    traffic_->setItems(toQt(names));
    traffic_->setCurrentText(toQt(traffic));
    figure_->present(after, traffic, session().insights.healthy());
    words_->setText(worstCaseInWords(figure_->chain()));
    // Room for the longest, so that the figure keeps its size while the deadline is dragged.
    words_->setMinimumHeight(fontMetrics().lineSpacing() *
                             (1 + 330 * fontMetrics().averageCharWidth() / std::max(200, width())));
}

} // namespace lab
