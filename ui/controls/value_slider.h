#pragma once

#include "core/analysis/slider_scale.h"
#include "core/analysis/strip.h"

#include <QSlider>

namespace lab {

/// A slider that jumps to the pointer, carries marks, and shows the outcome of every value under its track.
class ValueSlider : public QSlider {
    Q_OBJECT

public:
    explicit ValueSlider(SliderScale scale);

    const SliderScale& scale() const { return scale_; }
    void setScale(const SliderScale& scale);
    double scalar() const { return scale_.valueAt(value()); }
    /// Without a signal.
    void showScalar(double scalar);
    void setMarks(std::optional<double> before, std::optional<double> healthyP99);
    void setStrip(std::vector<StripPoint> strip);
    const std::vector<StripPoint>& strip() const { return strip_; }
    void setCued(bool cued);
    QPoint pointOf(double scalar) const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    bool event(QEvent* event) override;

private:
    double placeAt(int x) const;
    int trackY() const;
    void paintStrip(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;

    SliderScale scale_;
    double shown_ = 0;
    std::optional<double> before_;
    std::optional<double> healthyP99_;
    std::vector<StripPoint> strip_;

    bool cued_ = false;
};

} // namespace lab
