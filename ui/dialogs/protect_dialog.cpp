#include "ui/dialogs/protect_dialog.h"

#include "core/analysis/plain_words.h"
#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"

#include <QDialogButtonBox>

namespace lab {

ProtectDialog::ProtectDialog(Session& session, QWidget* parent) : QDialog(parent), session_(session) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Protect"));
    text_->setAccessibleName(tr("The defences found"));
    text_->setPlainText(
        tr("Breaking each service in turn, and keeping the defences that serve most while a healthy day holds…"));
    progress_->setAccessibleName(tr("Searching"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    apply_ = buttons->addButton(tr("Apply to After"), QDialogButtonBox::AcceptRole);
    apply_->setObjectName("apply protection");
    apply_->setEnabled(false);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this] {
        session_.edit(tr("protect"), [&](const ScenarioFile& file) { return withProtection(file, found_); });
    });
    // What it finds would be about a scenario that has gone.
    connect(&session.document, &Document::changed, this, [this] {
        if (isVisible())
            reject();
    });
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(text_);
    layout->addWidget(progress_);
    layout->addWidget(buttons);
    resize(900, 540);

    connect(&tick_, &QTimer::timeout, this, [this] { progress_->setValue(qRound(100 * task_.progress())); });
    tick_.start(100);
    connect(&task_, &BackgroundTask::failed, text_, &QTextBrowser::setPlainText);
    connect(&task_, &BackgroundTask::busyChanged, progress_, &QWidget::setVisible);
    task_.start([this, scenario = session.document.scenario()](const BackgroundTask::Context& context) {
        HealthyDays days;
        context.post([this, found = protect(scenario, days, {0, context.supervisor()})] { present(found); });
    });
}

void ProtectDialog::present(const Protection& protection) {
    found_ = protection;
    tick_.stop();
    const Theme theme(palette());
    QString html = "<p><b>" + toHtmlText(protection.verdict()) + "</b></p>";
    for (const std::string& remark : protection.remarks)
        html += QString("<p style='color:%1'>%2</p>").arg(theme.bad.name(), toHtmlText(remark));
    html += "<table cellpadding='5'>";
    const System& system = session_.document.scenario().system;
    const Graph graph(session_.document.scenario());
    for (const Protection::Measure& measure : protection.measures) {
        QStringList settings;
        for (const auto& [address, value] : measure.settings)
            settings << toHtmlText(distinctLabelOf(system, graph, address)) + ": <b>" +
                            toHtmlText(describeValue(*address.setting, value)) + "</b>";
        html += QString("<tr><td width='40%'>") + settings.join("<br>") + "</td><td>" + toHtmlText(measure.reason) +
                "</td></tr>";
    }
    text_->setHtml(html + "</table>");
    apply_->setEnabled(!protection.measures.empty());
    apply_->setDefault(true);
}

QPushButton* protectButton(Session& session, QWidget* parent) {
    QPushButton* made = button(ProtectDialog::tr("Protect…"), "protect", parent,
                               [&session, parent] { (new ProtectDialog(session, parent))->open(); });
    made->setToolTip(ProtectDialog::tr("Searches for the defences that survive the most trials"));
    const auto followLesson = [&session, made] { made->setEnabled(!session.course.lesson()); };
    QObject::connect(&session.course, &Course::stepChanged, made, followLesson);
    followLesson();
    return made;
}

} // namespace lab
