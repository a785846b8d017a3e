#include "ui/views/advice_view.h"

#include "core/export/advice_formats.h"
#include "core/scenario/edits.h"
#include "ui/dialogs/protect_dialog.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QInputDialog>
#include <QScrollArea>

namespace lab {

AdviceView::AdviceView(Session& owner)
    : DetailView(owner), work_(new WorkBar([this] { return session().insights.progress(); })) {
    auto* scroll = new QScrollArea;
    scroll->setWidget(new QWidget);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setAccessibleName(tr("Findings"));
    setFocusProxy(scroll);
    scroll->widget()->setBackgroundRole(QPalette::Base);
    cards_ = new QVBoxLayout(scroll->widget());
    cards_->setSpacing(14);
    summary_->setObjectName("advice summary");
    QHBoxLayout* tools = rowOf({summary_, work_, protectButton(owner, this)});
    tools->setStretch(0, 1);
    tools->setContentsMargins(8, 2, 4, 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(tools);
    layout->addWidget(scroll);
    connect(&owner.insights, &Insights::changed, this, &AdviceView::invalidate);
    connect(&owner.insights, &Insights::busyChanged, this, &AdviceView::invalidate);
    connect(&owner.course, &Course::locksChanged, this, [this] {
        shown_.clear();
        invalidate();
    });
    connect(work_, &WorkBar::stopAsked, &owner.insights, &Insights::stop);
    connect(work_, &WorkBar::startAsked, &owner.insights, &Insights::start);
}

void AdviceView::showEvent(QShowEvent* event) {
    session().insights.setFixesWanted(true);
    DetailView::showEvent(event);
}

void AdviceView::hideEvent(QHideEvent* /*event*/) {
    session().insights.setFixesWanted(false);
}

void AdviceView::showState() {
    const Insights& insights = session().insights;
    work_->setBusy(insights.isAtWork());
    const bool isCurrent = insights.advice() && insights.isCurrent();
    summary_->setMessage(!insights.error().isEmpty() ? insights.error()
                         : isCurrent                 ? tr("After has %1.").arg(toQt(countsOf(*insights.advice())))
                         : work_->wasStopped()       ? tr("Stopped.")
                                                     : tr("Running trials…"));
    // Advice on an earlier value must not be followed. Its Fix button may have the focus.
    if (!isCurrent && cards_->parentWidget()->isAncestorOf(window()->focusWidget()))
        setFocus();
    cards_->parentWidget()->setEnabled(isCurrent);
}

void AdviceView::refresh(const Results& /*results*/) {
    showState();
    const Advice none;
    const Advice& advice = session().insights.advice() ? *session().insights.advice() : none;
    QStringList texts;
    for (const Finding& finding : advice.findings)
        texts << textOf(finding);
    texts << toQt(advice.remarks);
    if (texts == std::exchange(shown_, texts))
        return;
    if (cards_->parentWidget()->isAncestorOf(window()->focusWidget()))
        setFocus();
    clearLayout(*cards_);
    for (std::size_t index = 0; index < advice.findings.size(); ++index)
        addCard(advice.findings[index], texts[static_cast<qsizetype>(index)]);
    for (const std::string& remark : advice.remarks)
        cards_->addWidget(plainLabel(toQt(remark), true));
    cards_->addStretch(1);
}

QString AdviceView::textOf(const Finding& finding) const {
    const Theme theme(palette());
    const auto coloured = [](const QColor& colour, const QString& html) {
        return QString("<span style='color:%1'>%2</span>").arg(colour.name(), html);
    };
    const bool isWaived = finding.level == Finding::Level::Waived;
    const QString html = "<b>" +
                         coloured(finding.isProblem() ? theme.bad
                                  : isWaived          ? theme.faint
                                                      : theme.warning,
                                  finding.isProblem() ? tr("✗ Problem")
                                  : isWaived          ? tr("Waived")
                                                      : tr("○ Note")) +
                         " &nbsp;" + toHtmlText(finding.title) + "</b> &nbsp;" +
                         coloured(theme.faint, toHtmlText(finding.rule)) + "<br>" + toHtmlText(finding.message) + " " +
                         coloured(theme.faint, toHtmlText(finding.why)) + "<br>";
    if (finding.fix)
        return html +
               tr("<b>Fix:</b> %1.<br><b>Gain:</b> %2<br><b>Cost:</b> %3")
                   .arg(toHtmlText(finding.fix->text), toHtmlText(finding.fix->gain), toHtmlText(finding.fix->cost));
    if (finding.whyNoFix.empty())
        return html + coloured(theme.faint,
                               session().insights.isAtWork() ? tr("Trying fixes…") : tr("No fix has been tried yet."));
    return html + (isWaived ? tr("<b>Because:</b> %1") : tr("<b>No fix:</b> %1")).arg(toHtmlText(finding.whyNoFix));
}

void AdviceView::addCard(const Finding& finding, const QString& text) {
    auto* label = new QLabel(text);
    label->setObjectName("finding " + toQt(finding.rule));
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    auto* buttons = new QVBoxLayout;
    buttons->setSpacing(2);
    const auto add = [&](const QString& title, const QString& verb, const QString& tip, auto action) {
        QPushButton* made = button(title, verb + " " + toQt(finding.rule), this, std::move(action));
        made->setAccessibleName(tip);
        made->setToolTip(asRichText(tip));
        buttons->addWidget(made);
        return made;
    };
    if (const std::optional<Trial>& trial = finding.trial)
        add(tr("▶ Play it"), "play", tr("Play the trial that this quotes"),
            [this, played = *trial] { session().playTrial(played); });
    if (const std::optional<Fix>& fix = finding.fix)
        add(tr("Fix"), "fix", toQt(commandLineOf(fix->settings)),
            [this, rule = finding.rule, settings = fix->settings] {
                session().apply(tr("fix %1").arg(toQt(rule)), settings);
            })
            ->setEnabled(std::ranges::all_of(fix->settings, [this](const Override& set) {
                return session().course.whyLocked(set.address).isEmpty();
            }));
    if (finding.isProblem() && !session().course.lesson())
        add(tr("Waive…"), "waive", tr("Accept this finding, and say why"), [this, finding] { askToWaive(finding); });
    buttons->addStretch();
    QHBoxLayout* row = rowOf({label});
    row->addLayout(buttons);
    row->setSpacing(12);
    row->setStretch(0, 1);
    cards_->addLayout(row);
}

void AdviceView::askToWaive(const Finding& finding) {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Waive a finding"));
    dialog->setLabelText(tr("Why is this acceptable? The reason is saved with the scenario."));
    connect(dialog, &QInputDialog::textValueSelected, this, [this, finding](const QString& reason) {
        session().edit(tr("waive %1").arg(toQt(finding.rule)), [&](ScenarioFile file) {
            for (const std::string& place : finding.places)
                file = withWaiver(file, {std::string(finding.rule), place, reason.toStdString()});
            return file;
        });
    });
    dialog->open();
}

} // namespace lab
