#pragma once

#include <QWidget>

namespace lab {

/// Horizontal bars. All use of Qt Charts, which Qt has deprecated, is behind this class.
class BarChart : public QWidget {
    Q_OBJECT

public:
    struct Series {
        QString name;
        QList<double> values; ///< One for each category.
        QColor colour;
        QStringList labels{}; ///< Written on the bars.
        bool operator==(const Series&) const = default;
    };
    struct Content {
        QStringList categories; ///< From the top down, all different.
        std::vector<Series> series;
        double maximum = 100;
        QString format; ///< For the axis, as in printf.

        bool operator==(const Content&) const = default;
    };

    BarChart();

    void setContent(const Content& content);
    const Content& content() const;

protected:
    void changeEvent(QEvent* event) override;

private:
    class View;
    View* view_;
};

} // namespace lab
