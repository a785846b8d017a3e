#pragma once

#include <QDialog>

namespace lab {

/// Everything built in, with a line on each.
class Gallery : public QDialog {
    Q_OBJECT

public:
    enum class Shelf : std::uint8_t { Scenarios, Lessons };
    Gallery(Shelf shelf, QWidget* parent);

signals:
    void chosen(const QString& name);
};

} // namespace lab
