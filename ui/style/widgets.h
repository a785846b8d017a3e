#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

/// Small widgets that behave the same everywhere.
namespace lab {

/// Never reads its text as markup.
QLabel* plainLabel(const QString& text = {}, bool wraps = false);
QLabel* headingLabel(const QString& text);
/// Small and faint.
QLabel* noteLabel(const QString& text = {});

template <class Action>
QPushButton* button(const QString& text, const QString& name, QObject* owner, Action action) {
    auto* made = new QPushButton(text);
    made->setObjectName(name);
    made->setAutoDefault(false);
    QObject::connect(made, &QPushButton::clicked, owner, std::move(action));
    return made;
}

/// A row of widgets with no margins. A null stands for the stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets);
/// The widgets go later, so that one of them may be the caller.
void clearLayout(QLayout& layout);

/// A rounded sheet of paper on the window, around one widget.
class Card : public QWidget {
    Q_OBJECT

public:
    explicit Card(QWidget* content);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// Leaves the wheel to the panel around it, and never grows wide for a long item.
class ComboBox : public QComboBox {
    Q_OBJECT

public:
    explicit ComboBox(const QString& description, int characters = 10);
    /// Keeps the current item if it is still there.
    void setItems(const QStringList& items);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void showPopup() override;
};

/// One line that shortens itself to fit, with the whole text as its tooltip.
class ElidedLabel : public QLabel {
    Q_OBJECT

public:
    explicit ElidedLabel(const QString& text = {});
    void setMessage(const QString& text, const QColor& colour = {});
    QSize minimumSizeHint() const override { return {20, fontMetrics().height()}; }
    QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QColor colour_;
};

} // namespace lab
