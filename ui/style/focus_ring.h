#pragma once

#include <QPointer>
#include <QWidget>

namespace lab {

/// Outlines whatever has the focus, from the first time that a key moves it until the next click.
class FocusRing : public QObject {
    Q_OBJECT

public:
    FocusRing();
    /// For a shortcut that is about to move the focus.
    void turnOn() { isOn_ = true; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void surround(QWidget* widget);

    QPointer<QWidget> ring_;
    bool isOn_ = false;
};

} // namespace lab
