#include "ui/dialogs/import_dialog.h"

#include "core/export/latency_summary.h"
#include "core/scenario/path.h"
#include "ui/document/files.h"
#include "ui/document/qt_text.h"

#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileDialog>

namespace lab {

ImportDialog* ImportDialog::openFor(Session& session, const std::string& service, QWidget* parent) {
    auto* dialog = new ImportDialog(session, service, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
    return dialog;
}

ImportDialog::ImportDialog(Session& session, const std::string& service, QWidget* parent)
    : QDialog(parent), session_(session) {
    setWindowTitle(tr("Import real latencies"));
    service_->setItems(toQt(namesIn(session.shown().services)));
    service_->setCurrentText(toQt(service));
    for (const char* unit : {"ns", "us", "ms", "s", "min"})
        unit_->addItem(unit, QVariant::fromValue(parseUnit(unit).value_or(0)));
    decimal_->addItems({tr("comma: 1,234 is about one"), tr("point: 1,234 is over a thousand")});
    for (ComboBox* box : {column_, label_, unit_, decimal_, service_}) {
        box->setObjectName(box->accessibleName().toLower());
        box->setPlaceholderText(tr("Choose one"));
        form_->addRow(box->accessibleName(), box);
        form_->setRowVisible(box, box == service_);
    }
    decimal_->setCurrentIndex(-1);
    const auto onChoice = [this](ComboBox* box, const std::function<void()>& take) {
        connect(box, &QComboBox::activated, this, [this, take] {
            take();
            read();
        });
    };
    onChoice(column_,
             [this] { choices_ = {choices_.unit, column_->currentText().toStdString(), "", choices_.decimalMark}; });
    onChoice(label_,
             [this] { choices_.label = label_->currentData().toBool() ? "" : label_->currentText().toStdString(); });
    onChoice(unit_, [this] { choices_.unit = unit_->currentData().value<Time>(); });
    onChoice(decimal_, [this] { choices_.decimalMark = decimal_->currentIndex() == 0 ? ',' : '.'; });
    summary_->setObjectName("summary");
    summary_->setAlignment(Qt::AlignTop);
    summary_->setText(tr(
        "A table (CSV, JMeter, k6, hey), a list of numbers, HdrHistogram or wrk2 output, or a Prometheus histogram."));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    use_ = buttons->addButton(tr("Use as its healthy latency"), QDialogButtonBox::AcceptRole);
    use_->setObjectName("use latency");
    use_->setEnabled(false);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        const std::string name = service_->currentText().toStdString();
        if (latency_ && session_.shown().services.contains(name))
            session_.apply(tr("import latencies"), {{addressOf(&Service::latency, name), *latency_}});
        accept();
    });
    connect(&task_, &BackgroundTask::busyChanged, progress_, &QWidget::setVisible);
    connect(&task_, &BackgroundTask::failed, this, &ImportDialog::fail);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(rowOf({button(tr("Choose a file…"), "choose file", this, [this] { chooseFile(); }),
                             button(tr("Paste"), "paste", this, [this] { paste(); }), source_}));
    layout->addLayout(form_);
    layout->addWidget(summary_, 1);
    layout->addWidget(progress_);
    layout->addWidget(buttons);
    progress_->hide();
    addAction(tr("Paste"), QKeySequence::Paste, this, &ImportDialog::paste);
    resize(620, 380);
}

void ImportDialog::chooseFile() {
    if (const QString path = QFileDialog::getOpenFileName(this, tr("Measured latencies")); !path.isEmpty())
        readFile(path);
}

void ImportDialog::readFile(const QString& path) {
    path_ = path;
    choices_ = {};
    source_->setMessage(QFileInfo(path).fileName());
    read();
}

void ImportDialog::paste() {
    path_.clear();
    pasted_ = QApplication::clipboard()->text().toStdString();
    choices_ = {};
    source_->setMessage(tr("pasted text"));
    read();
}

void ImportDialog::read() {
    fail(tr("Reading…"));
    progress_->setValue(0);
    task_.start([this, path = path_, pasted = pasted_, choices = choices_](const BackgroundTask::Context& context) {
        std::string rest = pasted;
        int shown = 0;
        const auto progress = [&](double share) {
            if (const auto percent = static_cast<int>(100 * share); percent != std::exchange(shown, percent))
                context.post([this, percent] { progress_->setValue(percent); });
        };
        const auto measurement = std::make_shared<Measurement>(
            path.isEmpty() ? readLatencies([&] { return std::exchange(rest, ""); }, choices)
                           : readLatencyFile(path, choices, context.supervisor(), progress));
        context.post([this, measurement] { present(*measurement); });
    });
}

void ImportDialog::fail(const QString& message) {
    latency_.reset();
    use_->setEnabled(false);
    summary_->setText(message);
}

void ImportDialog::present(const Measurement& measurement) {
    const LatencyChoices& read = measurement.read;
    column_->setItems(toQt(measurement.columns));
    column_->setCurrentIndex(column_->findText(toQt(read.column)));
    label_->clear();
    // The rows of a table can be pooled. The histograms of different labels cannot.
    if (measurement.buckets.empty() && measurement.question != Measurement::Question::Label)
        label_->addItem(tr("all together"), true);
    label_->addItems(toQt(measurement.labels));
    label_->setCurrentIndex(read.label.empty() ? label_->findData(true) : label_->findText(toQt(read.label)));
    unit_->setCurrentIndex(unit_->findData(QVariant::fromValue(read.unit.value_or(0))));
    form_->setRowVisible(column_, !measurement.columns.empty());
    form_->setRowVisible(label_, !measurement.labels.empty());
    form_->setRowVisible(unit_, true);
    form_->setRowVisible(decimal_, measurement.question == Measurement::Question::DecimalMark || choices_.decimalMark);
    if (measurement.question != Measurement::Question::None) {
        fail(tr("One thing to settle above: %1.").arg(toQt(measurement.questionText)));
        return;
    }
    latency_ = measurement.toLatency();
    summary_->setText(toQt(latencySummary(measurement)));
    use_->setEnabled(true);
    use_->setDefault(true);
}

} // namespace lab
