#pragma once

#include "core/analysis/results.h"

#include <QWidget>

namespace lab {

/// The key to the full charts over time. It lists only what the runs contain, and wraps when it has to.
class Legend : public QWidget {
    Q_OBJECT

public:
    explicit Legend(QWidget* parent = nullptr);
    void setResults(const Results& results);

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;
    QSize sizeHint() const override { return {400, heightForWidth(width())}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Entry {
        enum class Kind : std::uint8_t { Traffic, Queue, Leak, Result, Median, Tail };
        Kind kind;
        QString text;
        std::size_t index = 0;
        bool operator==(const Entry&) const = default;
    };
    std::vector<QRect> arrange(int width) const;

    std::vector<Entry> entries_;
};

} // namespace lab
