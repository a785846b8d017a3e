#include "core/export/advice_formats.h"
#include "core/scenario/structure_edits.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/dialogs/protect_dialog.h"
#include "ui/figures/break_grid.h"

#include <QInputDialog>
#include <QLineEdit>

using namespace lab;
using namespace lab::test;

class TrialsWindowTest : public QObject {
    Q_OBJECT

    static constexpr const char* shippingTimeout = "call.orders.shipping.read_timeout";

    static std::ptrdiff_t problemsOf(const WindowDriver& lab) {
        return lab.session.insights.advice()->count(Finding::Level::Problem);
    }

    static void clickCell(const WindowDriver& lab, const std::string& service, int column) {
        auto& grid = lab.find<BreakGrid>();
        const auto& rows = grid.breakage().rows;
        const auto row = static_cast<int>(std::ranges::find(rows, service, &Breakage::Row::service) - rows.begin());
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, grid.visualItemRect(grid.item(row, column)).center());
        lab.settle();
    }

private slots:
    void aCellPlaysItsTrialAndLeavesTheDocumentAlone() {
        const WindowDriver lab("mercado");
        lab.openTab("Break it");
        LAB_CONTAINS(lab.find<QLabel>("break summary").text(), "and 2 in After");
        const double inCell = lab.find<BreakGrid>()
                                  .breakage()
                                  .rows[0]
                                  .cells[4]
                                  .lowest(Breakage::Reading::Role::Bystander, Side::After)
                                  .value_or(0);
        const std::string service = lab.find<BreakGrid>().breakage().rows[0].service;
        clickCell(lab, service, 5);
        LAB_CONTAINS(lab.find<QLabel>("status").text(), (service + " is unreachable").c_str());
        QVERIFY(lab.find("picture of after").isVisible());
        QVERIFY(std::abs(lab.figure(Side::After, service == "shipping" ? "browse" : "checkout", "success_rate") -
                         inCell) < 0.001);
        QVERIFY(!lab.session.document.isModified());
        lab.click("end trial");
        QCOMPARE(lab.figure(Side::After, "browse", "success_rate"), 100);
        QCOMPARE(lab.session.results()->scenario.system.duration, 5500 * millisecond);
    }

    void theSlidersWorkOnATrialUntilItsServiceGoes() {
        WindowDriver lab("mercado");
        lab.openTab("Break it");
        clickCell(lab, "shipping", 1);
        QCOMPARE(lab.figure(Side::After, "browse", "success_rate"), 100);
        lab.type(shippingTimeout, "5s");
        QVERIFY(lab.figure(Side::After, "browse", "success_rate") < 50);
        lab.session.edit(
            "rename", [](const ScenarioFile& file) { return withRenamed(file, Section::Service, "shipping", "post"); });
        lab.settle();
        QVERIFY(!lab.session.table().trial && lab.session.runner.error().isEmpty());
    }

    void theGridFollowsTheSlidersAndExportsWhatTheVerbPrints() {
        const WindowDriver lab("mercado");
        lab.press(Qt::Key_K, Qt::ControlModifier);
        lab.type(shippingTimeout, "2s");
        const QString path = lab.withFileDialog("break.csv", [&] { lab.click("export break"); });
        QCOMPARE(contentsOf(path),
                 runProgram({"break", "mercado", "--set", QString(shippingTimeout) + "=2s", "--format", "csv"}).output);
        QTest::keyClick(&lab.find<BreakGrid>(), Qt::Key_Return);
        QVERIFY(lab.session.table().trial);
    }

    void aFindingPlaysItsTrialAndIsFixedInOneUndoableClick() {
        const WindowDriver lab("mercado-live");
        lab.openTab("Advice");
        LAB_CONTAINS(lab.find<QLabel>("finding missing_timeout").text(), "Gain:");
        lab.click("play missing_timeout");
        QCOMPARE(lab.session.trialWhen(), "when shipping hangs");
        lab.openTab("Advice");
        lab.click("fix missing_timeout");
        QCOMPARE(lab.afterValue(shippingTimeout), Value(300 * millisecond));
        QCOMPARE(lab.figure(Side::After, "browse", "success_rate"), 100);
        QCOMPARE(problemsOf(lab), 1);
        lab.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(problemsOf(lab), 2);
    }

    void aFindingCanBeWaivedWithAReason() {
        const WindowDriver lab("mercado-live");
        lab.openTab("Advice");
        lab.click("waive missing_timeout");
        auto* box = lab.find<QInputDialog>().findChild<QLineEdit*>();
        QTest::keyClicks(box, "On purpose");
        QTest::keyClick(box, Qt::Key_Return);
        lab.settle();
        QCOMPARE(problemsOf(lab), 1);
        LAB_CONTAINS(lab.session.document.file().text, "On purpose");
    }

    void protectShowsItsReasonsBeforeItChangesAnything() {
        WindowDriver lab("mercado-live");
        lab.openTab("Advice");
        lab.click("protect");
        LAB_CONTAINS(lab.find<QTextBrowser>().toPlainText(), "when shipping hangs");
        QVERIFY(!lab.session.document.isModified());
        lab.click("apply protection");
        QCOMPARE(lab.session.document.history().count(), 1);
        QCOMPARE(lab.session.document.file().text, runProgram({"protect", "mercado-live"}).output);
        QCOMPARE(problemsOf(lab), 0);
    }

    void noTwoActionsShareAShortcut() {
        const WindowDriver lab("mercado");
        std::set<QKeySequence> taken;
        for (const QAction* action : lab.window->findChildren<QAction*>())
            for (const QKeySequence& keys : action->shortcuts())
                QVERIFY2(taken.insert(keys).second, qPrintable(keys.toString()));
    }

    void aStepWithAGoalHasNoStripToContradictIt() {
        const WindowDriver lab("exercise-1");
        QVERIFY(!lab.session.course.step()->goals.empty());
        const auto sliders = lab.window->findChildren<ValueSlider*>();
        QVERIFY(!sliders.empty());
        for (const ValueSlider* slider : sliders)
            QVERIFY(slider->strip().empty());
    }
};

LAB_SUITE(TrialsWindowTest);
#include "trials_window_test.moc"
