#include "core/export/sheet.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/charts/world_charts.h"
#include "ui/figures/summary_table.h"

#include <QtWidgets>

using namespace lab;
using namespace lab::test;

class MonkeyTest : public QObject {
    Q_OBJECT

    QRandomGenerator luck_{20'270'102};

    int below(qsizetype count) { return luck_.bounded(static_cast<int>(count)); }
    QPoint pointIn(const QWidget& widget) {
        return {below(std::max(1, widget.width())), below(std::max(1, widget.height()))};
    }

    static QList<QWidget*> targetsIn(QWidget& window) {
        QList<QWidget*> targets = window.findChildren<QWidget*>();
        targets.removeIf([&](const QWidget* widget) {
            const bool reacts = widget->focusPolicy() != Qt::NoFocus || widget->inherits("QCustomPlot") ||
                                widget->inherits("lab::PoolPicture");
            return !reacts || !widget->isVisible() || !widget->isEnabled() || widget->window() != &window ||
                   widget->inherits("QScrollArea");
        });
        return targets;
    }

    void useMenu(WindowDriver& lab) {
        QList<QAction*> actions;
        for (const QAction* menu : lab.window->menuBar()->actions())
            actions << menu->menu()->actions();
        QAction* action = actions[below(actions.size())];
        // Changing the colours restyles every widget, which would take most of the time.
        if (action->objectName() != "quit" && (action->objectName() != "appearance" || below(10) == 0))
            action->trigger();
    }

    void useWidget(QWidget& window) {
        static const QStringList words{"300ms", "0", "none", "2 s", "-1", "7", "=1+1", "<b>", "x", "40ms / 90ms", ""};
        constexpr std::array keys{Qt::Key_Left,  Qt::Key_Right,       Qt::Key_Up,     Qt::Key_Down,
                                  Qt::Key_Space, Qt::Key_Return,      Qt::Key_Delete, Qt::Key_Escape,
                                  Qt::Key_Tab,   Qt::Key_BracketLeft, Qt::Key_F2};
        const QList<QWidget*> targets = targetsIn(window);
        if (targets.isEmpty())
            return;
        const QPointer<QWidget> target = targets[below(targets.size())];
        const int kind = below(10);
        if (kind < 2) {
            target->setFocus();
            QTest::keyClick(target, keys.at(static_cast<std::size_t>(below(keys.size()))));
        } else if (auto* box = qobject_cast<QLineEdit*>(target)) {
            box->setFocus();
            box->selectAll();
            QTest::keyClicks(box, words[below(words.size())]);
            QTest::keyClick(box, Qt::Key_Return);
        } else if (auto* list = qobject_cast<QComboBox*>(target)) {
            QTest::keyClick(list, below(2) == 0 ? Qt::Key_Down : Qt::Key_Up);
        } else {
            QPoint at = pointIn(*target);
            QTest::mousePress(target, Qt::LeftButton, kind == 2 ? Qt::ShiftModifier : Qt::NoModifier, at);
            for (int moves = kind < 6 ? 2 : 0; moves-- > 0 && target;)
                QTest::mouseMove(target, at = pointIn(*target));
            if (target)
                QTest::mouseRelease(target, Qt::LeftButton, {}, at);
        }
    }

    /// What is on screen is what a fresh run of the document gives.
    static void verifyFresh(WindowDriver& lab) {
        const auto isIdle = [&] { return !lab.session.runner.isBusy(); };
        if (!QTest::qWaitFor(isIdle, 15'000))
            qInfo("This is slow to run:\n%s", lab.session.document.file().text.c_str());
        QVERIFY(QTest::qWaitFor(isIdle, 105'000));
        if (!lab.session.runner.error().isEmpty())
            return;
        lab.window->findChild<ViewStack*>()->open("picture");
        const Results* charted = lab.find<WorldCharts>().results();
        QVERIFY(charted && charted->request.scenario == lab.session.document.scenario());
        QCOMPARE(charted->request.table, lab.session.table());
        const auto fresh = computeResults(charted->request, nullptr, nullptr);
        QCOMPARE(toCsv(sheetOf(charted->table)), toCsv(sheetOf(fresh->table)));
        QVERIFY(lab.window->findChild<SummaryTable*>()->rows() == fresh->summary.results ||
                lab.session.course.lesson());
        for (const Side side : bothSides)
            QCOMPARE(charted->of(side).series->threadsByTraffic, fresh->of(side).series->threadsByTraffic);
    }

private slots:
    /// LAB_MONKEY_ACTIONS sets the length, and LAB_MONKEY_SEED the luck.
    void survivesRandomUse() {
        const int actions = qEnvironmentVariable("LAB_MONKEY_ACTIONS", "2000").toInt();
        luck_.seed(qEnvironmentVariable("LAB_MONKEY_SEED", "1").toUInt());
        WindowDriver lab("mercado-live");
        // Questions that block get their safe answer. Dialogs that do not block are played with.
        QTimer dismisser;
        connect(&dismisser, &QTimer::timeout, [] {
            QWidget* top = QApplication::activePopupWidget() ? QApplication::activePopupWidget()
                                                             : QApplication::activeModalWidget();
            if (top && (top->inherits("QFileDialog") || top->inherits("QMessageBox") || top->inherits("QMenu")))
                top->close();
        });
        dismisser.start(3);
        const std::vector<CatalogEntry> builtIns = catalog();
        for (int action = 1; action <= actions && !QTest::currentTestFailed(); ++action) {
            QWidget* dialog = QApplication::activeModalWidget();
            if (dialog && below(4) == 0)
                dialog->close();
            else if (dialog)
                useWidget(*dialog);
            else if (below(150) == 0)
                lab.session.open(
                    QString::fromStdString(builtIns[static_cast<std::size_t>(below(std::ssize(builtIns)))].name));
            else if (below(10) == 0)
                useMenu(lab);
            else
                useWidget(*lab.window);
            QCoreApplication::processEvents();
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            if (action % 100 == 0)
                verifyFresh(lab);
        }
    }
};

LAB_SUITE(MonkeyTest);
#include "monkey_test.moc"
