#include "ui/style/fitted_text.h"

#include <QCache>
#include <QStaticText>

namespace lab {
namespace {

/// Laying text out costs far more than drawing it, and a figure says much the same in every frame.
const QStaticText& laidOut(const QString& text, const QFont& font) {
    static QCache<std::pair<QString, QFont>, QStaticText> known(2000);
    if (const QStaticText* found = known.object({text, font}))
        return *found;
    auto* fresh = new QStaticText(text);
    fresh->setTextFormat(Qt::PlainText);
    fresh->prepare({}, font);
    known.insert({text, font}, fresh);
    return *fresh;
}

} // namespace

QRectF writeFitted(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QStringList& texts,
                   const QColor& colour) {
    const QFont& font = painter.font();
    const auto fitting = std::ranges::find_if(texts, [&](const QString& text) {
        return text.isEmpty() || laidOut(text, font).size().width() <= box.width();
    });
    const QString text =
        fitting != texts.end() ? *fitting : QFontMetricsF(font).elidedText(texts.back(), Qt::ElideRight, box.width());
    if (text.isEmpty())
        return {box.topLeft(), QSizeF(0, box.height())};
    const QStaticText& line = laidOut(text, font);
    QRectF place(box.topLeft(), line.size());
    place.moveCenter(box.center());
    if ((alignment & Qt::AlignHCenter) == 0)
        place.moveLeft((alignment & Qt::AlignRight) != 0 ? box.right() - place.width() : box.left());
    painter.setPen(colour);
    painter.drawStaticText(place.topLeft().toPoint(), line);
    return place;
}

} // namespace lab
