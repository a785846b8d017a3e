#include "ui/style/theme.h"

#include <QApplication>
#include <QPainter>
#include <QPixmapCache>
#include <QProxyStyle>
#include <QStyleOption>

namespace lab {
namespace {

/// Fusion outlines boxes and buttons in a darker shade of the window, which vanishes when the window is dark.
class OutlinedStyle : public QProxyStyle {
public:
    OutlinedStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool round = element == PE_IndicatorRadioButton;
        const bool focused = (option->state & State_HasFocus) != 0;
        const bool typedIn =
            element == PE_FrameLineEdit || (element == PE_Frame && widget && widget->inherits("QPlainTextEdit"));
        if ((!round && element != PE_IndicatorCheckBox && !typedIn) || !Theme(option->palette).dark)
            return;
        const Theme theme(option->palette);
        const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(focused ? theme.accent : Theme::mix(theme.ink, theme.paper, typedIn ? 0.65 : 0.4));
        painter->setBrush(Qt::NoBrush);
        painter->drawRoundedRect(box, round ? box.height() / 2 : 1, round ? box.height() / 2 : 1);
        painter->restore();
    }
};

/// Opaque, so that filling an area with it is a plain copy.
QBrush textured(const QColor& colour, Qt::BrushStyle pattern, const QColor& strokes) {
    if (pattern == Qt::NoBrush)
        return colour;
    const QString key = QString("texture %1 %2 %3").arg(colour.name(), strokes.name()).arg(pattern);
    QPixmap tile;
    if (!QPixmapCache::find(key, &tile)) {
        tile = QPixmap(64, 64);
        tile.fill(colour);
        QPainter(&tile).fillRect(tile.rect(), QBrush(strokes, pattern));
        QPixmapCache::insert(key, tile);
    }
    return tile;
}

} // namespace

Theme::Theme(const QPalette& palette)
    : dark(palette.color(QPalette::Active, QPalette::Base).lightness() < 128),
      paper(palette.color(QPalette::Active, QPalette::Base)), ink(palette.color(QPalette::Active, QPalette::Text)),
      faint(mix(ink, paper, 0.36)), grid(mix(ink, paper, 0.86)), accent(dark ? "#b79cff" : "#6a3fc3"),
      good(dark ? "#3cc79c" : "#007a59"), bad(dark ? "#ff7d6e" : "#c42b1c"), warning(dark ? "#f0c341" : "#8f6a00"),
      incident(mix(paper, bad, dark ? 0.1 : 0.07)) {}

QColor Theme::traffic(std::size_t index) const {
    constexpr std::array<QRgb, 10> onLight{0x0072b2, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x999933,
                                           0x1b3a6b, 0x8c6239, 0x778899, 0xddcc77, 0x882255};
    constexpr std::array<QRgb, 10> onDark{0x4aa3e0, 0xe69f00, 0xcc79a7, 0x9fdcf5, 0xbbbb44,
                                          0x5577bb, 0xb98a5c, 0x99aabb, 0xf0e4a8, 0xb5507f};
    return (dark ? onDark : onLight).at(index % onLight.size());
}

QColor Theme::outcome(Outcome outcome) const {
    constexpr std::array<QRgb, 6> onLight{0x009e73, 0xddcc77, 0xd1493b, 0x882255, 0x444444, 0x999999};
    constexpr std::array<QRgb, 6> onDark{0x1aab82, 0xddcc77, 0xee6a5b, 0xc2569a, 0xcccccc, 0x808080};
    return (dark ? onDark : onLight).at(static_cast<std::size_t>(outcome));
}

QBrush Theme::outcomeBrush(Outcome kind) const {
    constexpr std::array patterns{Qt::NoBrush,      Qt::Dense7Pattern,    Qt::BDiagPattern,
                                  Qt::FDiagPattern, Qt::DiagCrossPattern, Qt::VerPattern};
    return textured(outcome(kind), patterns.at(static_cast<std::size_t>(kind)), mix(outcome(kind), paper, 0.6));
}

QBrush Theme::trafficBrush(std::size_t index) const {
    constexpr std::array patterns{Qt::NoBrush, Qt::Dense7Pattern, Qt::HorPattern, Qt::FDiagPattern};
    return textured(traffic(index), patterns.at(index % patterns.size()), mix(traffic(index), paper, 0.45));
}

QBrush Theme::queueBrush() const {
    return textured(mix(ink, paper, 0.8), Qt::BDiagPattern, mix(ink, paper, 0.55));
}

QBrush Theme::leakBrush() const {
    return textured(mix(ink, paper, 0.35), Qt::DiagCrossPattern, paper);
}

QColor Theme::inkOn(const QColor& colour) {
    return qGray(colour.rgb()) > 135 ? Qt::black : Qt::white;
}

QColor Theme::mix(const QColor& from, const QColor& to, double share) {
    const auto blend = [share](int one, int other) { return qRound(one + (other - one) * share); };
    return {blend(from.red(), to.red()), blend(from.green(), to.green()), blend(from.blue(), to.blue())};
}

void drawMarker(QPainter& painter, QPointF centre, const QColor& colour, std::size_t traffic, Outcome outcome,
                double scale) {
    painter.save();
    painter.translate(centre);
    painter.scale(scale, scale);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(outcome == Outcome::Served ? QPen(Qt::NoPen) : QPen(colour, 1.2));
    painter.setBrush(outcome == Outcome::Served ? QBrush(colour) : QBrush());
    if (outcome == Outcome::Timeout)
        painter.drawLines({QLineF(-2.5, -2.5, 2.5, 2.5), QLineF(-2.5, 2.5, 2.5, -2.5)});
    else if (outcome == Outcome::Failed)
        painter.drawLines({QLineF(-3, 0, 3, 0), QLineF(0, -3, 0, 3)});
    else if (outcome == Outcome::Rejected)
        painter.drawLines({QLineF(-2.5, -2.5, 0, 2.5), QLineF(0, 2.5, 2.5, -2.5)});
    else if (outcome == Outcome::Stuck)
        painter.drawLines({QLineF(0, 3.5, 0, -3), QLineF(-2.5, -0.5, 0, -3), QLineF(2.5, -0.5, 0, -3)});
    else if (traffic % 3 == 0)
        painter.drawEllipse(QPointF(), 2.1, 2.1);
    else if (traffic % 3 == 1)
        painter.drawRect(QRectF(-2, -2, 4, 4));
    else
        painter.drawPolygon(QPolygonF({{0, -2.8}, {2.8, 0}, {0, 2.8}, {-2.8, 0}}));
    painter.restore();
}

QPalette paletteFor(bool dark) {
    const QColor window(dark ? "#25292e" : "#f1f3f5");
    const QColor text(dark ? "#e6e9ec" : "#1b1f24");
    const QColor base(dark ? "#181b1f" : "#ffffff");
    QPalette palette(dark ? QColor("#353b42") : QColor("#f6f7f9"), window);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, Theme::mix(text, window, 0.5));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, Theme::mix(base, text, 0.04));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::PlaceholderText, Theme::mix(text, base, 0.38));
    palette.setColor(QPalette::Highlight, QColor(dark ? "#7a57d1" : "#6a3fc3"));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, Theme(palette).accent);
    return palette;
}

void applyAppearance(Appearance appearance) {
    // Read once, since the palette set below hides the desktop's.
    static const bool desktopIsDark = Theme(QApplication::palette()).dark;
    if (!dynamic_cast<OutlinedStyle*>(QApplication::style()))
        QApplication::setStyle(new OutlinedStyle);
    QApplication::setPalette(
        paletteFor(appearance == Appearance::System ? desktopIsDark : appearance == Appearance::Dark));
}

QFont scaledFont(QFont font, double factor, bool bold) {
    font.setPointSizeF(font.pointSizeF() * factor);
    font.setBold(bold);
    return font;
}

} // namespace lab
