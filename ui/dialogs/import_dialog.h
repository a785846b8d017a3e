#pragma once

#include "core/latency/measurement.h"
#include "ui/document/session.h"
#include "ui/style/widgets.h"

#include <QDialog>
#include <QFormLayout>
#include <QProgressBar>

namespace lab {

/// Reads measured latencies from a file or from pasted text, shows what it read, and gives them to a service.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    /// It deletes itself when closed.
    static ImportDialog* openFor(Session& session, const std::string& service, QWidget* parent);

    void chooseFile();
    void readFile(const QString& path);
    void paste();
    bool isBusy() const { return task_.isBusy(); }

private:
    ImportDialog(Session& session, const std::string& service, QWidget* parent);
    void read();
    void present(const Measurement& measurement);
    void fail(const QString& message);

    Session& session_;
    QString path_;
    std::string pasted_;
    LatencyChoices choices_;
    std::optional<Latency> latency_;
    QFormLayout* form_ = new QFormLayout;
    ElidedLabel* source_ = new ElidedLabel(tr("or drop a file on the window"));
    ComboBox* column_ = new ComboBox(tr("Column"));
    ComboBox* label_ = new ComboBox(tr("Label"));
    ComboBox* unit_ = new ComboBox(tr("Unit"));
    ComboBox* decimal_ = new ComboBox(tr("Decimal mark"));
    ComboBox* service_ = new ComboBox(tr("Service"));
    QLabel* summary_ = plainLabel({}, true);
    QProgressBar* progress_ = new QProgressBar;
    QPushButton* use_ = nullptr;
    BackgroundTask task_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
