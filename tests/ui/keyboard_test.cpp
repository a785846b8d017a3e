#include "core/scenario/path.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/controls/control_panel.h"
#include "ui/map/map_canvas.h"

#include <QtWidgets>

using namespace lab;
using namespace lab::test;

/// No test here uses the mouse.
class KeyboardTest : public QObject {
    Q_OBJECT

    static QWidget* focused() { return QApplication::focusWidget(); }

    static void openView(const WindowDriver& lab, int number) {
        lab.press(static_cast<Qt::Key>(Qt::Key_0 + number), Qt::ControlModifier);
    }

    static QList<QWidget*> oneRound(const WindowDriver& lab, Qt::Key key) {
        QList<QWidget*> visited;
        for (lab.press(key); !visited.contains(focused()); lab.press(key))
            visited << focused();
        return visited;
    }

    static bool tabTo(const WindowDriver& lab, const QString& name) {
        for (int presses = 0; presses < 200; ++presses) {
            lab.press(Qt::Key_Tab);
            if (focused()->objectName() == name || focused()->parent()->objectName() == name)
                return true;
        }
        return false;
    }

    static void typeText(const WindowDriver& lab, const QString& text) {
        QTest::keyClicks(focused(), text);
        lab.press(Qt::Key_Return);
    }

    static bool isReachedByArrows(const QWidget* widget, const QList<QWidget*>& stops) {
        return widget->inherits("QRadioButton") &&
               std::ranges::count(stops, widget->parentWidget(), &QWidget::parentWidget) > 0;
    }

    /// Found from the tree of widgets, which is not how the window finds them.
    static void verifyTabReachesEverything(const WindowDriver& lab) {
        const QList<QWidget*> round = oneRound(lab, Qt::Key_Tab);
        for (QWidget* widget : lab.window->centralWidget()->findChildren<QWidget*>())
            if (widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
                !widget->focusProxy() && !round.contains(widget) && !isReachedByArrows(widget, round))
                QFAIL(qPrintable(
                    QString("Tab misses %1 %2").arg(widget->metaObject()->className(), widget->objectName())));
        for (QWidget* widget : round) {
            const QAccessibleInterface* spoken = QAccessible::queryAccessibleInterface(widget);
            QVERIFY2(!spoken->text(QAccessible::Name).isEmpty() || !widget->accessibleName().isEmpty(),
                     qPrintable(widget->metaObject()->className() + (" " + widget->objectName())));
        }
        QList<QWidget*> back = oneRound(lab, Qt::Key_Backtab);
        std::ranges::reverse(back);
        std::ranges::rotate(back, std::ranges::find(back, round.front()));
        QCOMPARE(back, round);
    }

private slots:
    void aShortcutEntersItsViewAndTabReachesEverything_data() {
        QTest::addColumn<int>("number");
        QTest::addColumn<QString>("landsOn");
        int number = 0;
        for (const char* type : {"QTableView", "QTabBar", "lab::MapCanvas", "QScrollArea", "lab::BudgetFigure",
                                 "QScrollArea", "lab::HistogramChart", "lab::SweepChart", "QPlainTextEdit"}) {
            ++number;
            QTest::addRow("Ctrl+%d", number) << number << type;
        }
    }

    void aShortcutEntersItsViewAndTabReachesEverything() {
        QFETCH(const int, number);
        QFETCH(const QString, landsOn);
        const WindowDriver lab("mercado-live");
        openView(lab, number);
        QCOMPARE(focused()->metaObject()->className(), landsOn);
        QVERIFY(lab.find<ViewStack>().isAncestorOf(focused()) || focused() == &lab.find<ViewStack>().bar());
        QCOMPARE(lab.find("focus ring").parentWidget(), focused());
        verifyTabReachesEverything(lab);
    }

    void tabFollowsTheLayoutWhateverWasBuiltLast() {
        const WindowDriver lab("mercado-live");
        openView(lab, 7);
        lab.find("timeline").setFocus();
        lab.press(Qt::Key_Tab);
        QCOMPARE(focused()->objectName(), "measured call");
        lab.press(Qt::Key_F6);
        QVERIFY(lab.find<ControlPanel>().isAncestorOf(focused()));
        QVERIFY(tabTo(lab, "more"));
        lab.press(Qt::Key_Space);
        lab.press(Qt::Key_Tab);
        QCOMPARE(focused()->objectName(), "thing");
        verifyTabReachesEverything(lab);
    }

    void eachViewDoesItsJob() {
        const std::string timeout = "call.orders.shipping.read_timeout";
        WindowDriver lab("mercado-live");
        lab.press(Qt::Key_P, Qt::ControlModifier);
        lab.session.playback.seek(30 * second);
        openView(lab, 4);
        const Time slowest = lab.session.results()->followed->request.arrived;
        QVERIFY(tabTo(lab, "earlier request"));
        lab.press(Qt::Key_Space);
        QVERIFY(lab.session.results()->followed->request.arrived < slowest);

        openView(lab, 6);
        QVERIFY(tabTo(lab, "fix missing_timeout"));
        const std::size_t findings = lab.session.insights.advice()->findings.size();
        lab.press(Qt::Key_Space);
        QVERIFY(lab.session.insights.advice()->findings.size() != findings);
        QVERIFY(lab.find<ViewStack>().isAncestorOf(focused()));
        lab.press(Qt::Key_Z, Qt::ControlModifier);

        openView(lab, 7);
        lab.press(Qt::Key_Right);
        QVERIFY(tabTo(lab, "use line"));
        lab.press(Qt::Key_Space);
        LAB_BETWEEN(inMilliseconds(std::get<Time>(lab.afterValue(timeout))), 145, 160);

        openView(lab, 8);
        const Value measured = lab.afterValue(timeout);
        lab.press(Qt::Key_Right);
        lab.press(Qt::Key_Right);
        lab.press(Qt::Key_Return);
        QVERIFY(lab.afterValue(timeout) != measured);

        openView(lab, 9);
        lab.press(Qt::Key_Home, Qt::ControlModifier);
        typeText(lab, "# typed");
        QTRY_VERIFY(lab.session.document.file().text.starts_with("# typed\n"));
    }

    void aValueBoxKeepsOutOfTheWay() {
        const std::string timeout = "call.orders.shipping.read_timeout";
        WindowDriver lab("mercado");
        QVERIFY(tabTo(lab, asQString(timeout)));
        auto& box = *qobject_cast<QLineEdit*>(focused());
        emit lab.session.shownChanged();
        QCOMPARE(box.selectedText(), "300 ms");
        typeText(lab, "450");
        QCOMPARE(box.text(), "450");
        typeText(lab, "ms");
        QCOMPARE(lab.afterValue(timeout), Value(450 * millisecond));
        lab.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(lab.afterValue(timeout), Value(300 * millisecond));
        QTest::keyClicks(&box, "x");
        lab.press(Qt::Key_Escape);
        QCOMPARE(box.text(), "300 ms");
        lab.press(Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&box, "700ms");
        const QString csv = lab.withFileDialog("table.csv", [&] { lab.press(Qt::Key_E, Qt::ControlModifier); });
        LAB_CONTAINS(contentsOf(csv), "Shipping read timeout,none,700 ms");
    }

    void theMapsArrowsFollowThePictureAndReachEverything() {
        for (const CatalogEntry& entry : catalog()) {
            if (entry.isLesson)
                continue;
            const ScenarioFile file = Library().open(asQString(entry.name)).file;
            MapScene scene;
            scene.arrange(file.scenario, file.view);
            std::vector reached{scene.neighbourOf({}, {1, 0})};
            for (std::size_t at = 0; at < reached.size(); ++at)
                for (const QPointF direction : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
                    if (const Selection next = scene.neighbourOf(reached[at], direction);
                        std::ranges::count(reached, next) == 0)
                        reached.push_back(next);
            const Graph graph(file.scenario);
            QCOMPARE(reached.size(), graph.traffics.size() + graph.services.size() + graph.links.size());
        }
        const WindowDriver lab("hierarchy");
        openView(lab, 3);
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Right, Qt::Key_Right, Qt::Key_Right, Qt::Key_Left})
            lab.press(key);
        QCOMPARE(lab.session.selection(), (Selection{Section::Service, "frontend"}));
    }

    void theProjectorCanHaveItsSliders() {
        const WindowDriver lab("mercado");
        const ControlPanel& controls = lab.find<ControlPanel>();
        lab.press(Qt::Key_F5);
        QVERIFY(!controls.isVisible());
        lab.press(Qt::Key_F7);
        QVERIFY(controls.isVisible());
        verifyTabReachesEverything(lab);
    }

    void aSystemCanBeDrawn() {
        const WindowDriver lab("mercado");
        lab.press(Qt::Key_M, Qt::ControlModifier);
        QVERIFY(qobject_cast<MapCanvas*>(focused()));
        QVERIFY(tabTo(lab, "add service"));
        lab.press(Qt::Key_Space);
        typeText(lab, "email");
        QVERIFY(lab.session.document.scenario().system.services.contains("email"));
        QVERIFY(tabTo(lab, "service.email.latency"));
        verifyTabReachesEverything(lab);
        openView(lab, 3);
        lab.press(Qt::Key_Delete);
        QVERIFY(!lab.session.document.scenario().system.services.contains("email"));
    }

    void aLessonCanBeTaken() {
        const WindowDriver lab("capstone");
        lab.press(Qt::Key_Tab);
        QCOMPARE(focused()->parent()->objectName(), "answer guess");
        lab.press(Qt::Key_Space);
        lab.press(Qt::Key_Tab);
        QCOMPARE(focused()->objectName(), "answer before_rate");
        typeText(lab, "37");
        QVERIFY(lab.session.course.progress()->isDone());
        QVERIFY(tabTo(lab, "next"));
        lab.press(Qt::Key_Return);
        QCOMPARE(lab.session.course.stepIndex(), 1U);
        QCOMPARE(focused()->accessibleName(), "This step");
        lab.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(lab.session.course.stepIndex(), 0U);
        verifyTabReachesEverything(lab);
    }
};

LAB_SUITE(KeyboardTest);
#include "keyboard_test.moc"
