#include "ui/style/widgets.h"

#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QAbstractItemView>
#include <QPainter>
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
