#include "ui/style/widgets.h"

#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QAbstractItemView>
#include <QPaintEvent>
#include <QPainter>
#include <QStylePainter>
#include <QWheelEvent>

namespace lab {

QLabel* plainLabel(const QString& text, bool wraps) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(wraps);
    if (wraps)
        label->setMinimumWidth(40);
    return label;
}

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text, true);
    QFont bold;
    bold.setBold(true);
    label->setFont(bold);
    return label;
}

QLabel* noteLabel(const QString& text) {
    QLabel* label = plainLabel(text, true);
    label->setFont(scaledFont(label->font(), 0.9));
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins({});
    row->setSpacing(6);
    for (QWidget* widget : widgets) {
        if (widget)
            row->addWidget(widget);
        else
            row->addStretch();
    }
    return row;
}

void clearLayout(QLayout& layout) {
    while (QLayoutItem* item = layout.takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->setObjectName("");
            widget->deleteLater();
        } else if (QLayout* inner = item->layout()) {
            clearLayout(*inner);
        }
        delete item;
    }
}

Card::Card(QWidget* content) {
    setLayout(rowOf({content}));
    layout()->setContentsMargins(4, 4, 4, 4);
    setBackgroundRole(QPalette::Base);
}

void Card::paintEvent(QPaintEvent* event) {
    const Theme theme(palette());
    QPainter painter(this);
    // Nearly every repaint is on behalf of a child, and needs no corners.
    if (rect().adjusted(3, 3, -3, -3).contains(event->rect())) {
        for (const QRect& part : event->region())
            painter.fillRect(part, theme.paper);
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.grid);
    painter.setBrush(theme.paper);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

ComboBox::ComboBox(const QString& description, int characters) {
    setAccessibleName(description);
    setToolTip(asRichText(description));
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(characters);
    setIconSize({0, 0});
}

void ComboBox::setItems(const QStringList& items) {
    QStringList present;
    for (int index = 0; index < count(); ++index)
        present << itemText(index);
    if (present == items)
        return;
    const QString chosen = currentText();
    clear();
    addItems(items);
    setCurrentText(chosen);
}

/// A choice too long for the box gets smaller type, and is then shortened, where Qt would cut off its end.
void ComboBox::paintEvent(QPaintEvent* /*event*/) {
    QStylePainter painter(this);
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect room = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    for (const double scale : {0.9, 0.8})
        if (painter.fontMetrics().horizontalAdvance(option.currentText) > room.width() - 2)
            painter.setFont(scaledFont(font(), scale));
    option.currentText = painter.fontMetrics().elidedText(option.currentText, Qt::ElideMiddle, room.width() - 2);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

void ComboBox::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

void ComboBox::showPopup() {
    view()->setMinimumWidth(std::min(600, view()->sizeHintForColumn(0) + 30));
    QComboBox::showPopup();
}

ElidedLabel::ElidedLabel(const QString& text) {
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setMessage(text);
}

void ElidedLabel::setMessage(const QString& text, const QColor& colour) {
    if (text == this->text() && colour == colour_)
        return;
    colour_ = colour;
    setText(text);
    setToolTip(text.isEmpty() ? text : asRichText(text));
    update();
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(colour_.isValid() ? colour_ : palette().color(foregroundRole()));
    painter.drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

} // namespace lab
