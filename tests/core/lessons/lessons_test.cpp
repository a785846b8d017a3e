#include "core/export/grades.h"
#include "core/lessons/marking.h"
#include "core/lessons/staging.h"
#include "core/scenario/edits.h"
#include "core/scenario/reader.h"
#include "core/scenario/structure_edits.h"
#include "core/scenario/text.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/document/files.h"
#include "ui/document/library.h"

using namespace lab;
using namespace lab::test;

class LessonsTest : public QObject {
    Q_OBJECT

    Library library_;
    HealthyDays days_;

    ScenarioFile solved(const Lesson& lesson, const ScenarioFile& start) {
        const ScenarioFile work = withWorkedAnswer(lesson, start);
        Judge judge(lesson, work, days_);
        Coursework answers = work.coursework;
        for (const Question& question : lesson.steps[stepOf(lesson, work)].questions)
            answers.answers[question.id] = question.isPrediction ? question.choices.at(0) : judge.fill(question.worked);
        return withCoursework(work, answers);
    }

    ScenarioFile solvedUpTo(const Lesson& lesson, std::size_t steps) {
        ScenarioFile work = lesson.world;
        for (std::size_t step = 0; step < steps; ++step)
            work = solved(lesson, stage(lesson, step, work));
        return work;
    }

    static ScenarioFile answered(const ScenarioFile& work, const std::string& id, const std::string& text) {
        Coursework answers = work.coursework;
        answers.answers[id] = text;
        return withCoursework(work, answers);
    }

    static QString unmet(const std::vector<Verdict>& verdicts) {
        QString texts;
        for (const Verdict& verdict : verdicts)
            texts += verdict.met ? "" : QString::fromStdString(verdict.text) + "; ";
        return texts;
    }

private slots:
    void theManualsExamplesWork() {
        const auto exampleIn = [](const QString& page) {
            return asQString(contentsOf(LAB_SOURCE_DIR "/docs/" + page))
                .section("```toml", 1)
                .section("```", 0, 0)
                .toStdString();
        };
        const Lesson lesson =
            readLesson(exampleIn("lessons.md"), [](const std::string& name) { return builtIn(name).text; });
        const ScenarioFile start = stage(lesson, 0, lesson.world);
        QVERIFY(!markRubric(lesson, start, days_).at(0).met);
        QVERIFY(markRubric(lesson, solved(lesson, start), days_).at(0).met);
        QCOMPARE(readScenario(exampleIn("file-format.md")).scenario.changes.size(), 1U);
    }

    void onlyTheWorkMeetsTheGoals_data() {
        QTest::addColumn<QString>("name");
        for (const CatalogEntry& entry : catalog())
            if (entry.isLesson)
                QTest::newRow(entry.name.c_str()) << QString::fromStdString(entry.name);
    }

    void onlyTheWorkMeetsTheGoals() {
        QFETCH(const QString, name);
        const Lesson& lesson = library_.lesson(name.toStdString());
        QVERIFY(!unmet(markRubric(lesson, stage(lesson, 0, lesson.world), days_)).isEmpty());
        ScenarioFile work = lesson.world;
        for (std::size_t index = 0; index < lesson.steps.size(); ++index) {
            const Step& step = lesson.steps[index];
            work = stage(lesson, index, work);
            QVERIFY2(step.goals.empty() || !progressOf(lesson, work, days_).isDone(), step.title.c_str());
            work = solved(lesson, work);
            const Progress progress = progressOf(lesson, work, days_);
            QVERIFY2(progress.isDone() && progress.warnings.empty(),
                     qPrintable(asQString(step.title + joined(progress.warnings, " ")) + ": " + unmet(progress.goals)));
            QCOMPARE(findTampering(lesson, work), std::nullopt);
            // A timeout short enough to cut healthy calls frees the pool too, and must not pass for an answer.
            for (const Address& control : step.controls)
                if ((control.is(&CallPolicy::readTimeout) || control.is(&CallPolicy::totalTimeout)) &&
                    !step.goals.empty()) {
                    const Progress hasty = progressOf(lesson, withSettingFrom(work, 0, control, millisecond), days_);
                    QVERIFY2(!unmet(hasty.goals).isEmpty() || !unmet(hasty.rubric).isEmpty(), step.title.c_str());
                }
        }
        QCOMPARE(unmet(markRubric(lesson, work, days_)), "");
    }

    void noticesTheThreeUsualMistakes() {
        const Lesson& lesson = library_.lesson("capstone");
        const ScenarioFile third = solvedUpTo(lesson, 3);
        const Progress blinkered = progressOf(lesson, answered(third, "gain", "Nothing: checkout still fails"), days_);
        QVERIFY(!blinkered.isDone());
        LAB_CONTAINS(joined(blinkered.warnings, " "), "36.5 % to 100 %");

        ScenarioFile uniform = solvedUpTo(lesson, 2);
        for (const Address& control : lesson.steps[1].controls)
            uniform = withSetting(uniform, control, 300 * millisecond);
        QVERIFY(!progressOf(lesson, uniform, days_).isDone());
        LAB_CONTAINS(joined(progressOf(lesson, uniform, days_).warnings, " "), "One value cannot suit both:\n300 ms");

        const ScenarioFile skipped = answered(solvedUpTo(lesson, lesson.steps.size()), "before_rate", "");
        LAB_CONTAINS(joined(progressOf(lesson, skipped, days_).warnings, " "), "You skipped Before");
        QCOMPARE(unmet(markRubric(lesson, skipped, days_)), "Before is measured in numbers; ");
    }

    void otherSoundValuesPassToo() {
        const Lesson& lesson = library_.lesson("capstone");
        ScenarioFile work = solvedUpTo(lesson, 3);
        for (const char* setting : {"call.orders.catalog.read_timeout=80ms", "call.orders.payments.read_timeout=700ms",
                                    "call.orders.shipping.read_timeout=250ms"})
            work = withAssignment(work, setting);
        work = stage(lesson, 3, work);
        QCOMPARE(Worlds(work).before("orders", "reply_max"), 290 + 80 + 700 + 250);
        QVERIFY(progressOf(lesson, withAssignment(work, "service.orders.budget=enforce"), days_).isDone());
    }

    void aLuckySeedMeetsNoGoal() {
        const Lesson& lesson = library_.lesson("capstone");
        const ScenarioFile work = withAssignment(solvedUpTo(lesson, 3), "call.orders.shipping.read_timeout=750ms");
        Judge judge(lesson, work, days_);
        std::vector<double> rates(Judge::seeds);
        for (std::size_t seed = 0; seed < Judge::seeds; ++seed)
            rates[seed] = probeOf(judge.graph, "browse", "p99").read(judge.run(Judge::Day::After, seed)).value_or(0);
        const auto [best, worst] = std::ranges::minmax(rates);
        QVERIFY(best < worst);
        QVERIFY(!judge.holds({parseCondition("after(browse, p99) <= " + formatNumber(best + 0.01))}));
        QVERIFY(judge.holds({parseCondition("after(browse, p99) <= " + formatNumber(worst + 0.01))}));
    }

    void theExercisesGiveTheCoursesFigures() {
        const Lesson& one = library_.lesson("exercise-1");
        const Worlds slowPayments(solvedUpTo(one, 1));
        LAB_BETWEEN(slowPayments.before("browse", "success_rate"), 44, 68);
        LAB_BETWEEN(slowPayments.after("orders", "busy_avg"), 6.6, 7.1);
        QCOMPARE(slowPayments.after("payments", "orphan_writes"), 50);
        LAB_BETWEEN(Worlds(solvedUpTo(one, 3)).after("browse", "success_rate"), 80, 90);
        const Lesson& two = library_.lesson("exercise-2");
        LAB_BETWEEN(Worlds(solvedUpTo(two, 1)).before("checkout", "success_rate"), 83, 97);
        for (const std::size_t wayOut : {2U, 3U, 4U})
            QCOMPARE(Worlds(solvedUpTo(two, wayOut)).after("checkout", "served"), 0);
        QCOMPARE(Worlds(solvedUpTo(two, 6)).after("checkout", "max"), 1900);
        LAB_BETWEEN(Worlds(solvedUpTo(library_.lesson("promises"), 1)).before("browse", "success_rate"), 68, 83);
    }

    void workOnTheWorldSurvivesLeavingItsStep() {
        const Lesson& lesson = *library_.lessonOf(library_.open("exercise-2").file);
        const auto step = static_cast<std::size_t>(
            std::ranges::find(lesson.steps, "Way 4: fix payments", &Step::title) - lesson.steps.begin());
        const ScenarioFile work = solvedUpTo(lesson, step + 1);
        const auto p99In = [](const ScenarioFile& file) {
            return file.scenario.system.services.at("payments").latency.p99() / millisecond;
        };
        QCOMPARE(p99In(restage(lesson, step, work)), 320);
        QCOMPARE(p99In(stage(lesson, step + 1, work)), 900);
        QCOMPARE(p99In(stage(lesson, step, stage(lesson, step - 1, work))), 320);
    }

    void aCommaIsReadInTheStudentsFavour() {
        const auto isRight = [&](const std::string& figure, const std::string& typed) {
            const Lesson lesson = readLesson(replaced(R"toml(format = 1
name = "n"
title = "t"
scenario = "mercado"
[[step]]
title = "t"
text = "t"
question = [{ id = "score", prompt = "p", number = true, worked = "{FIGURE}" }]
goal = [{ text = "g", when = ["answer(score) ~ FIGURE"] }])toml",
                                                      "FIGURE", figure),
                                             [](const std::string& name) { return builtIn(name).text; });
            return Judge(lesson, answered(stage(lesson, 0, lesson.world), "score", typed), days_)
                .isMet(lesson.steps[0].goals[0]);
        };
        QVERIFY(isRight("before(browse, p99)", "2,364 ms"));
        QVERIFY(isRight("before(browse, success_rate)", "37,126"));
        QVERIFY(!isRight("before(browse, success_rate)", "3,712"));
    }

    void everyDrillCanBeWonAndNoneByWaiting() {
        const Lesson& lesson = library_.lesson("drill");
        for (std::int64_t seed = 10; seed < 15; ++seed) {
            const ScenarioFile drill = withNewDrill(lesson, stage(lesson, 0, lesson.world), seed);
            QVERIFY(!progressOf(lesson, drill, days_).isDone());
            QCOMPARE(unmet(progressOf(lesson, withWorkedAnswer(lesson, drill), days_).goals), "");
            QVERIFY(findTampering(lesson, withAssignment(drill, "call.orders.shipping.total_timeout=300ms")));
        }
    }

    void marksAClassOnTheLessonsOwnWorld() {
        const Lesson& lesson = library_.lesson("capstone");
        const ScenarioFile good = solvedUpTo(lesson, lesson.steps.size());
        const ScenarioFile cheat = withAssignment(withAssignment(good, "call.orders.shipping.read_timeout=none"),
                                                  "incident.hang.latency=10ms");
        const std::map<std::string, std::string> files{{"a", good.text},
                                                       {"b", "format = "},
                                                       {"c", cheat.text},
                                                       {"d", withAssignment(good, "service.orders.threads=32").text},
                                                       {"e", answered(good, "justification", "=1+1").text},
                                                       {"f", builtIn("mercado").text}};
        const Grades grades =
            grade(namesIn(files),
                  {[&](const std::string& name) { return files.at(name); },
                   [&](const Coursework& work) -> const Lesson& { return library_.lesson(work.lesson); }},
                  {});
        const std::string csv = toCsv(grades.sheet);
        QVERIFY(!grades.allPassed);
        LAB_CONTAINS(csv, "a,capstone,ok,6,6,1,1,1,1,1,1,");
        LAB_CONTAINS(csv, "broken: line 1");
        LAB_CONTAINS(grades.sheet.rows[2][2].text, "tampered: incident.hang.latency");
        QCOMPARE(grades.sheet.rows[2][9].text, "0");
        LAB_CONTAINS(grades.sheet.rows[3][2].text, "tampered: service.orders.threads");
        LAB_CONTAINS(csv, ",'=1+1,");
        LAB_CONTAINS(csv, "not saved from a lesson");
    }

    void workSavedBeforeABuiltInGrewStillFitsItsLesson() {
        const Lesson& inference = library_.lesson("inference");
        const ScenarioFile whole =
            withAssignment(solvedUpTo(inference, inference.steps.size()), "call.server.ranker.fallback=10ms");
        const ScenarioFile earlier = without(whole, Section::Service, "small_ranker");
        QCOMPARE(findTampering(inference, earlier), std::nullopt);
        QCOMPARE(unmet(markRubric(inference, earlier, days_)), "");
        QVERIFY(findTampering(inference, without(whole, Section::Service, "scorer")));

        const QTemporaryDir folder;
        writeFile(folder.filePath("own.toml"), R"(format = 1
name = "own"
title = "On the cascade"
scenario = "cascade"
[[step]]
title = "Threads"
text = "Give the writes a pool."
controls = ["service.db_write.threads"])");
        QVERIFY(!library_.open(folder.filePath("own.toml")).file.scenario.system.services.contains("db"));
    }

    void aQuestionsIdNeverTakesAColumnsName() {
        Lesson lesson = library_.lesson("capstone");
        lesson.steps[0].questions[0].id = "score";
        const std::string work = stage(lesson, 0, lesson.world).text;
        const Grades grades = grade({"a"},
                                    {[&](const std::string&) { return std::string(work); },
                                     [&](const Coursework&) -> const Lesson& { return lesson; }},
                                    {});
        QCOMPARE(std::ranges::count(grades.sheet.header, "score"), 1);
        QCOMPARE(std::ranges::count(grades.sheet.header, "answer_score"), 1);
    }

    void aBadLessonSaysWhere() {
        const auto error = [](const std::string& step) {
            return errorOf([&] {
                readLesson("format = 1\nname = \"x\"\ntitle = \"X\"\nscenario = \"mercado\"\n[[step]]\ntitle = "
                           "\"\"\ntext = \"\"\n" +
                               step,
                           builtInScenario);
            });
        };
        QCOMPARE(error(""), "no error");
        LAB_CONTAINS(error("control = []"), "line 8: step.control: unknown key; did you mean controls?");
        LAB_CONTAINS(error(R"(controls = ["service.order.queue"])"), "did you mean orders?");
        LAB_CONTAINS(error("explain = \"{afer(browse, p99)}\""), "line 8: step.explain: there is no term afer");
        LAB_CONTAINS(error("goal = [{ text = \"\", when = [\"after(browse, p98) > 1\"] }]"), "no metric p98");
    }
};

LAB_SUITE(LessonsTest);
#include "lessons_test.moc"
