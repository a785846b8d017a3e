#pragma once

#include "ui/views/detail_view.h"

#include <QPlainTextEdit>

namespace lab {

/// The scenario's TOML. Text that parses becomes the scenario; text that does not is kept, with its error at its line.
class TextView : public DetailView {
    Q_OBJECT

public:
    explicit TextView(Session& owner);
    bool isBusy() const override { return delay_.isActive(); }

private:
    void refresh(const Results& /*results*/) override { follow(); }
    bool eventFilter(QObject* watched, QEvent* event) override;
    void follow();
    void parse();
    std::string typedText() const;
    void showError(const QString& message, int line);

    QPlainTextEdit* editor_ = new QPlainTextEdit;
    QLabel* error_ = plainLabel({}, true);
    QPushButton* discard_;
    std::string shown_;
    bool following_ = false;
    QTimer delay_;
};

} // namespace lab
