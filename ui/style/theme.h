#pragma once

#include "core/engine/record/outcome.h"

#include <QPalette>

class QPainter;

namespace lab {

/// The colours of everything drawn by hand. They come from Okabe and Ito's and Paul Tol's colour-blind-safe palettes,
/// and each has a shape or a texture to go with it.
struct Theme {
    explicit Theme(const QPalette& palette);

    bool dark;
    QColor paper;
    QColor ink;
    QColor faint;
    QColor grid;
    QColor accent; ///< Only for what the student controls.
    QColor good;
    QColor bad;
    QColor warning;
    QColor incident; ///< An opaque tint of the paper.

    QColor traffic(std::size_t index) const;
    QColor outcome(Outcome outcome) const;
    QBrush outcomeBrush(Outcome kind) const;
    QBrush trafficBrush(std::size_t index) const;
    QBrush queueBrush() const;
    QBrush leakBrush() const;
    /// Black or white, whichever can be read on this colour.
    static QColor inkOn(const QColor& colour);
    static QColor mix(const QColor& from, const QColor& to, double share);
};

/// The mark of one request, centred on a point. Successes are filled and differ by traffic; failures are strokes.
void drawMarker(QPainter& painter, QPointF centre, const QColor& colour, std::size_t traffic, Outcome outcome,
                double scale = 1);

enum class Appearance : std::uint8_t { System, Light, Dark };
QPalette paletteFor(bool dark);
void applyAppearance(Appearance appearance);

QFont scaledFont(QFont font, double factor, bool bold = false);

} // namespace lab
