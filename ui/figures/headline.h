#pragma once

#include "ui/document/moment.h"

#include <QWidget>

namespace lab {

/// Names one world, and says in large type how the watched traffic is doing there, and over what time.
class Headline : public QWidget {
    Q_OBJECT

public:
    explicit Headline(Side side);

    void present(const Moment& moment);
    const QString& text() const { return text_; }
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Side side_;
    QString text_;
    QString period_;
    QStringList cautions_;
    std::optional<double> rate_;
};

} // namespace lab
