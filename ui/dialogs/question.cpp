#include "ui/dialogs/question.h"

#include <QMessageBox>
#include <QPushButton>

namespace lab {

qsizetype ask(QWidget& parent, const QString& question, const QStringList& answers, qsizetype usual) {
    QMessageBox box(QMessageBox::Question, "Timeout Lab", {}, QMessageBox::NoButton, parent.window());
    box.setTextFormat(Qt::PlainText);
    box.setText(question);
    QList<QAbstractButton*> buttons;
    for (const QString& answer : answers)
        buttons << box.addButton(answer, buttons.empty()                        ? QMessageBox::AcceptRole
                                         : buttons.size() + 1 == answers.size() ? QMessageBox::RejectRole
                                                                                : QMessageBox::DestructiveRole);
    box.setDefaultButton(static_cast<QPushButton*>(buttons.at(usual)));
    box.setEscapeButton(buttons.back());
    box.exec();
    return buttons.contains(box.clickedButton()) ? buttons.indexOf(box.clickedButton()) : answers.size() - 1;
}

} // namespace lab
