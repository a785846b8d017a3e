#include "ui/window/view_stack.h"

#include "ui/map/map_view.h"
#include "ui/views/advice_view.h"
#include "ui/views/break_view.h"
#include "ui/views/budget_view.h"
#include "ui/views/measure_view.h"
#include "ui/views/over_time_view.h"
#include "ui/views/picture_view.h"
#include "ui/views/request_view.h"
#include "ui/views/table_view.h"
#include "ui/views/tails_view.h"
#include "ui/views/text_view.h"
#include "ui/views/tune_view.h"

#include <QTabBar>

namespace lab {
namespace {

struct Tab {
    std::string_view name;
    const char* title;
    const char* shortcut;
    DetailView* (*build)(Session&);
};

template <class View>
DetailView* build(Session& session) {
    return new View(session);
}

constexpr std::array allTabs = std::to_array<Tab>({
    {"picture", QT_TRANSLATE_NOOP("lab::ViewStack", "Picture"), "F3", build<PictureView>},
    {"outcomes", QT_TRANSLATE_NOOP("lab::ViewStack", "Over time"), "F4", build<OverTimeView>},
    {"table", QT_TRANSLATE_NOOP("lab::ViewStack", "Table"), "Ctrl+1", build<TableView>},
    {"tails", QT_TRANSLATE_NOOP("lab::ViewStack", "Tails"), "Ctrl+2", build<TailsView>},
    {"map", QT_TRANSLATE_NOOP("lab::ViewStack", "Map"), "Ctrl+3", build<MapView>},
    {"request", QT_TRANSLATE_NOOP("lab::ViewStack", "Request"), "Ctrl+4", build<RequestView>},
    {"budget", QT_TRANSLATE_NOOP("lab::ViewStack", "Budget"), "Ctrl+5", build<BudgetView>},
    {"break", QT_TRANSLATE_NOOP("lab::ViewStack", "Break it"), "Ctrl+K", build<BreakView>},
    {"advice", QT_TRANSLATE_NOOP("lab::ViewStack", "Advice"), "Ctrl+6", build<AdviceView>},
    {"measure", QT_TRANSLATE_NOOP("lab::ViewStack", "Measure"), "Ctrl+7", build<MeasureView>},
    {"tune", QT_TRANSLATE_NOOP("lab::ViewStack", "Tune"), "Ctrl+8", build<TuneView>},
    {"text", QT_TRANSLATE_NOOP("lab::ViewStack", "Text"), "Ctrl+9", build<TextView>},
});

/// The picture, for a name that no view has.
int indexOfTab(std::string_view name) {
    const auto* found = std::ranges::find(allTabs, name == "latency" ? "outcomes" : name, &Tab::name);
    return found == allTabs.end() ? 0 : static_cast<int>(found - allTabs.begin());
}

/// Advice's count comes and goes, and must not move the tabs beside it.
class SteadyTabBar : public QTabBar {
    QSize tabSizeHint(int index) const override {
        const QString widest = ViewStack::titleAt(index) + (index == indexOfTab("advice") ? " (000)" : "");
        return {fontMetrics().horizontalAdvance(widest) + 2 * fontMetrics().height(), fontMetrics().height() + 12};
    }
};

} // namespace

ViewStack::ViewStack(Session& session) : session_(session), bar_(new SteadyTabBar) {
    setObjectName("views");
    bar_->setAccessibleName(tr("Views"));
    bar_->setShape(QTabBar::RoundedSouth);
    bar_->setDrawBase(false);
    bar_->setExpanding(false);
    for (int index = 0; index < std::ssize(allTabs); ++index) {
        auto* page = new QWidget;
        page->setLayout(rowOf({}));
        page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        addWidget(page);
        bar_->addTab(titleAt(index));
        bar_->setTabToolTip(index, shortcutAt(index).toString(QKeySequence::NativeText));
    }
    viewAt(0);
    connect(bar_, &QTabBar::currentChanged, this, [this](int index) {
        viewAt(index);
        setCurrentIndex(index);
        if (session_.isEditing() && index != indexOfTab("map") && index != indexOfTab("text"))
            session_.setEditing(false);
    });
    connect(&session, &Session::trialStarted, this, [this] { open("picture"); });
    connect(&session, &Session::requestChosen, this, [this] { open("request"); });
    connect(&session, &Session::optionsChanged, this, [this] {
        if (session_.isEditing() != std::exchange(wasEditing_, session_.isEditing()) && wasEditing_)
            open("map");
    });
    connect(&session.document, &Document::opened, this, [this] {
        if (!session_.course.lesson())
            open("picture");
    });
    const auto followLesson = [this] {
        applyLocks();
        if (const Step* step = session_.course.step())
            open(session_.course.isBlind() ? "request" : step->look);
    };
    connect(&session.course, &Course::stepChanged, this, followLesson);
    connect(&session.course, &Course::locksChanged, this, followLesson);
    connect(&session.insights, &Insights::changed, this, &ViewStack::countProblems);
    followLesson();
}

QString ViewStack::titleAt(int index) {
    return tr(allTabs.at(static_cast<std::size_t>(index)).title);
}

QKeySequence ViewStack::shortcutAt(int index) {
    return {allTabs.at(static_cast<std::size_t>(index)).shortcut};
}

DetailView& ViewStack::viewAt(int index) {
    QLayout* page = widget(index)->layout();
    if (page->count() == 0)
        page->addWidget(allTabs.at(static_cast<std::size_t>(index)).build(session_));
    return *static_cast<DetailView*>(page->itemAt(0)->widget());
}

DetailView& ViewStack::currentView() {
    return viewAt(currentIndex());
}

TableView& ViewStack::tableView() {
    return static_cast<TableView&>(viewAt(indexOfTab("table")));
}

void ViewStack::open(const std::string& name) {
    if (const int index = indexOfTab(name); bar_->isTabEnabled(index))
        bar_->setCurrentIndex(index);
}

/// A lesson closes the views that would give its answer away. The first two hide the future by themselves.
void ViewStack::applyLocks() {
    const Course& course = session_.course;
    const std::string_view also = course.hidesFuture() ? "map" : course.isBlind() ? "request" : "";
    if (!also.empty())
        bar_->setCurrentIndex(0);
    for (int index = indexOfTab("table"); index < count(); ++index)
        bar_->setTabEnabled(index, also.empty() || index == indexOfTab(also));
}

void ViewStack::countProblems() {
    const auto problems = session_.insights.advice() ? session_.insights.advice()->count(Finding::Level::Problem) : 0;
    bar_->setTabText(indexOfTab("advice"), problems == 0    ? tr("Advice")
                                           : problems > 999 ? tr("Advice (1k+)")
                                                            : tr("Advice (%1)").arg(problems));
}

} // namespace lab
