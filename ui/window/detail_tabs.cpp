#include "ui/window/detail_tabs.h"

#include "ui/map/map_view.h"
#include "ui/views/advice_view.h"
#include "ui/views/budget_view.h"
#include "ui/views/measure_view.h"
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
    double share;
    DetailView* (*build)(Session&);
};

template <class View>
DetailView* build(Session& session) {
    return new View(session);
}

constexpr std::array allTabs = std::to_array<Tab>({
    {"table", QT_TRANSLATE_NOOP("lab::DetailTabs", "Table"), 0.33, build<TableView>},
    {"tails", QT_TRANSLATE_NOOP("lab::DetailTabs", "Tails"), 0.33, build<TailsView>},
    {"map", QT_TRANSLATE_NOOP("lab::DetailTabs", "Map"), 0.45, build<MapView>},
    {"request", QT_TRANSLATE_NOOP("lab::DetailTabs", "Request"), 0.46, build<RequestView>},
    {"budget", QT_TRANSLATE_NOOP("lab::DetailTabs", "Budget"), 0.4, build<BudgetView>},
    {"advice", QT_TRANSLATE_NOOP("lab::DetailTabs", "Advice"), 0.45, build<AdviceView>},
    {"measure", QT_TRANSLATE_NOOP("lab::DetailTabs", "Measure"), 0.45, build<MeasureView>},
    {"tune", QT_TRANSLATE_NOOP("lab::DetailTabs", "Tune"), 0.5, build<TuneView>},
    {"text", QT_TRANSLATE_NOOP("lab::DetailTabs", "Text"), 0.55, build<TextView>},
});

int indexOfTab(std::string_view name) {
    return static_cast<int>(std::ranges::find(allTabs, name, &Tab::name) - allTabs.begin());
}

} // namespace

DetailTabs::DetailTabs(Session& session) : session_(session) {
    setObjectName("details");
    setAccessibleName(tr("Views"));
    tabBar()->setAccessibleName(accessibleName());
    setDocumentMode(true);
    for (const Tab& tab : allTabs) {
        auto* page = new QWidget;
        page->setLayout(rowOf({}));
        page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        addTab(page, tr(tab.title));
    }
    viewAt(0);
    connect(this, &QTabWidget::currentChanged, this, [this](int index) {
        viewAt(index);
        if (session_.isEditing() && index != indexOfTab("map") && index != indexOfTab("text"))
            session_.setEditing(false);
        emit wantedShareChanged();
    });
    connect(&session, &Session::requestChosen, this, [this] { open("request"); });
    connect(&session, &Session::optionsChanged, this, [this] {
        if (session_.isEditing() == std::exchange(wasEditing_, session_.isEditing()))
            return;
        if (wasEditing_)
            open("map");
        emit wantedShareChanged();
    });
    const auto followLesson = [this] {
        applyLocks();
        if (const Step* step = session_.course.step())
            open(indexOfTab(step->look) < count() ? step->look : "table");
    };
    connect(&session.course, &Course::stepChanged, this, followLesson);
    connect(&session.course, &Course::locksChanged, this, followLesson);
    connect(&session.insights, &Insights::changed, this, &DetailTabs::countProblems);
    followLesson();
}

DetailView& DetailTabs::viewAt(int index) {
    QLayout* page = widget(index)->layout();
    if (page->count() == 0)
        page->addWidget(allTabs.at(static_cast<std::size_t>(index)).build(session_));
    return *static_cast<DetailView*>(page->itemAt(0)->widget());
}

DetailView& DetailTabs::currentView() {
    return viewAt(currentIndex());
}

TableView& DetailTabs::tableView() {
    return static_cast<TableView&>(viewAt(indexOfTab("table")));
}

void DetailTabs::open(const std::string& name) {
    if (const int index = indexOfTab(name); isTabEnabled(index))
        setCurrentIndex(index);
}

double DetailTabs::wantedShare() const {
    return session_.isEditing() ? 0.6 : allTabs.at(static_cast<std::size_t>(currentIndex())).share;
}

/// A lesson closes the views that would give its answer away.
void DetailTabs::applyLocks() {
    const Course& course = session_.course;
    const std::string_view only = course.hidesFuture() ? "map" : course.isBlind() ? "request" : "";
    if (!only.empty()) {
        setTabEnabled(indexOfTab(only), true);
        setCurrentIndex(indexOfTab(only));
    }
    for (const Tab& tab : allTabs)
        setTabEnabled(indexOfTab(tab.name), only.empty() || tab.name == only);
}

void DetailTabs::countProblems() {
    const auto problems = std::ranges::count_if(session_.insights.findings(), &Finding::isProblem);
    setTabText(indexOfTab("advice"), problems == 0 ? tr("Advice") : tr("Advice (%1)").arg(problems));
}

} // namespace lab
