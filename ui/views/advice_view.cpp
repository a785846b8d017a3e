#include "ui/views/advice_view.h"

#include "core/analysis/advice/proposal.h"
#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QScrollArea>
#include <QTextBrowser>

namespace lab {
namespace {

constexpr std::size_t mostCards = 40;

} // namespace

AdviceView::AdviceView(Session& owner)
    : DetailView(owner), propose_(button(tr("Propose timeouts…"), "propose", this, [this] { propose(); })) {
    auto* scroll = new QScrollArea;
    scroll->setWidget(new QWidget);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setAccessibleName(tr("Findings"));
    setFocusProxy(scroll);
    scroll->widget()->setBackgroundRole(QPalette::Base);
    cards_ = new QVBoxLayout(scroll->widget());
    QHBoxLayout* tools = rowOf({summary_, propose_});
    tools->setContentsMargins(8, 2, 4, 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(tools);
    layout->addWidget(scroll);
    connect(&owner.insights, &Insights::changed, this, &AdviceView::invalidate);
}

void AdviceView::refresh(const Results& /*results*/) {
    const Insights& insights = session().insights;
    const std::vector<Finding>& findings = insights.findings();
    const auto problems = static_cast<int>(std::ranges::count_if(findings, &Finding::isProblem));
    const int notes = static_cast<int>(findings.size()) - problems;
    const QString counts = (problems == 1 ? tr("After has 1 problem") : tr("After has %1 problems").arg(problems)) +
                           (notes == 1 ? tr(" and 1 note.") : tr(" and %1 notes.").arg(notes));
    summary_->setMessage(!insights.error().isEmpty() ? insights.error()
                         : insights.evidence()       ? counts
                                                     : tr("Measuring a healthy day…"));
    propose_->setEnabled(insights.evidence() != nullptr);
    QString contents = Theme(palette()).ink.name();
    for (const Finding& finding : findings)
        contents += toQt(finding.message + finding.fixText());
    if (contents == std::exchange(shown_, contents))
        return;
    // Its Fix button is about to go, and the next Tab should lead to the next finding.
    if (cards_->parentWidget()->isAncestorOf(window()->focusWidget()))
        setFocus();
    clearLayout(*cards_);
    for (const Finding& finding : std::span(findings).first(std::min(mostCards, findings.size())))
        addCard(finding);
    if (findings.size() > mostCards)
        cards_->addWidget(noteLabel(tr("These are the first %1. timeout-lab check lists them all.").arg(mostCards)));
    cards_->addStretch();
}

void AdviceView::addCard(const Finding& finding) {
    const Theme theme(palette());
    auto* text = new QLabel(
        QString("<b style='color:%1'>%2</b> <b>%3</b> &nbsp;%4<br><span style='color:%5'>%6</span> <i>%7.</i>")
            .arg((finding.isProblem() ? theme.bad : theme.warning).name(),
                 finding.isProblem() ? tr("✗ Problem") : tr("○ Note"), toHtmlText(finding.rule),
                 toHtmlText(finding.message), theme.faint.name(), toHtmlText(finding.why),
                 toHtmlText(finding.fixText())));
    text->setTextFormat(Qt::RichText);
    text->setWordWrap(true);
    QPushButton* fix = button(tr("Fix"), "fix " + toQt(finding.rule), this,
                              [this, finding] { session().apply(tr("fix %1").arg(toQt(finding.rule)), finding.fix); });
    fix->setAccessibleName(toQt(finding.fixText()));
    QHBoxLayout* row = rowOf({text, fix});
    row->setStretch(0, 1);
    cards_->addLayout(row);
}

void AdviceView::propose() {
    const Evidence* evidence = session().insights.evidence();
    if (!evidence)
        return;
    const Proposal proposal = proposeTimeouts(evidence->system, *evidence->healthy);
    QString html;
    for (const std::string& misfit : proposal.misfits)
        html += QString("<p style='color:%1'><b>%2</b></p>").arg(Theme(palette()).bad.name(), toHtmlText(misfit));
    html += "<p>" +
            (proposal.settings.empty() ? tr("No service makes a call here.")
                                       : tr("From the innermost layer outward, measured on a healthy day:")) +
            "</p><table cellpadding='3'>";
    for (std::size_t index = 0; index < proposal.settings.size(); ++index) {
        const auto& [address, value] = proposal.settings[index];
        html +=
            QString("<tr><td><nobr>%1 → %2</nobr></td><td align='right'><nobr><b>%3</b></nobr></td><td>%4</td></tr>")
                .arg(toHtmlText(address.name), toHtmlText(labelOf(address)),
                     toHtmlText(describeValue(*address.setting, value)), toHtmlText(proposal.reasons[index]));
    }
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Proposed timeouts"));
    auto* reasons = new QTextBrowser;
    reasons->setHtml(html + "</table>");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* accept = buttons->addButton(
        proposal.misfits.empty() ? tr("Apply") : tr("Apply, though they do not fit"), QDialogButtonBox::AcceptRole);
    accept->setObjectName("apply proposal");
    accept->setEnabled(!proposal.settings.empty());
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this,
            [this, proposal] { session().apply(tr("apply the proposed timeouts"), proposal.settings); });
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(reasons);
    layout->addWidget(buttons);
    dialog->resize(820, 420);
    dialog->open();
}

} // namespace lab
