#include "ui/controls/control_panel.h"

#include "core/analysis/effect.h"
#include "core/scenario/edits.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QMenu>
#include <QRadioButton>

namespace lab {

ControlPanel::ControlPanel(Session& session)
    : session_(session), inspector_(new Inspector(session)), strips_(session, this) {
    setObjectName("controls");
    setAccessibleName(tr("Controls"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(fontMetrics().averageCharWidth() * 38);

    healthy_->setObjectName("healthy");
    healthy_->setToolTip(tr("Turns the incidents off, to show what your timeouts cost"));
    connect(healthy_, &QCheckBox::clicked, this, [this](bool on) {
        session_.endTrial();
        session_.setTable({session_.table().range, on, session_.table().all});
    });
    restart_ = button(tr("Restart"), "restart", this, [this] {
        if (const Results* results = session_.results())
            session_.restart(results->pool());
    });
    restart_->setToolTip(
        tr("Frees every slot of the watched pool at the playhead. Whatever is running or queued there fails."));
    more_ = button({}, "more", this, [this] {
        session_.select({});
        refresh();
    });
    more_->setCheckable(true);
    thing_->setObjectName("thing");
    connect(thing_, &QComboBox::activated, this, [this](int index) {
        unfolded_ = things_.at(static_cast<std::size_t>(index));
        if (!session_.selection().isEmpty() || session_.isEditing())
            session_.select(unfolded_);
        refresh();
    });
    auto* front = new QVBoxLayout(front_);
    front->setContentsMargins({});
    front->setSpacing(4);
    firstControls_->setSpacing(5);
    front->addLayout(firstControls_);
    front->addWidget(stripKey_);
    front->addLayout(rowOf({healthy_, nullptr, restart_}));
    setWidget(new QWidget);
    auto* layout = new QVBoxLayout(widget());
    layout->setContentsMargins(6, 3, 6, 2);
    layout->setSpacing(4);
    for (QWidget* part : std::initializer_list<QWidget*>{buildApplySwitch(), front_, more_, thing_, inspector_})
        layout->addWidget(part);
    layout->addStretch();
    viewport()->setBackgroundRole(QPalette::Base);
    widget()->setBackgroundRole(QPalette::Base);
    widget()->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(widget(), &QWidget::customContextMenuRequested, this, &ControlPanel::offerSliderMenu);

    connect(&session, &Session::shownChanged, this, &ControlPanel::refresh);
    connect(&session, &Session::optionsChanged, this, &ControlPanel::refresh);
    connect(&session, &Session::selectionChanged, this, &ControlPanel::refresh);
    connect(&session.course, &Course::locksChanged, this, &ControlPanel::refresh);
    connect(&session.runner, &Runner::resultsChanged, this, &ControlPanel::refreshCue);
    connect(&session.runner, &Runner::resultsChanged, this, &ControlPanel::refreshStripKey);
    connect(&session.playback, &Playback::moved, this, &ControlPanel::refreshCue);
    connect(&session.document, &Document::opened, this, [this] {
        cueSpent_ = false;
        first_.reset();
        more_->setChecked(false);
        refresh();
    });
    connect(&session, &Session::notice, this, [this] {
        cueSpent_ = cueSpent_ || cued_;
        refreshCue();
    });
    connect(inspector_, &Inspector::rebuilt, &strips_, &Strips::schedule);
    refresh();
}

QWidget* ControlPanel::buildApplySwitch() {
    wholeRun_ = new QRadioButton(tr("whole run"));
    fromNow_ = new QRadioButton(tr("from now"));
    wholeRun_->setObjectName("whole run");
    fromNow_->setObjectName("from now");
    wholeRun_->setToolTip(tr("As if it had been set before the incident"));
    fromNow_->setToolTip(tr("From the playhead on, as when you are on call. Calls that are already stuck stay stuck."));
    connect(wholeRun_, &QRadioButton::clicked, this, [this] { session_.setFromPlayhead(false); });
    connect(fromNow_, &QRadioButton::clicked, this, [this] { session_.setFromPlayhead(true); });
    applySwitch_ = new QWidget;
    applySwitch_->setLayout(rowOf({plainLabel(tr("Apply to")), wholeRun_, fromNow_, nullptr}));
    return applySwitch_;
}

void ControlPanel::refresh() {
    const bool lesson = session_.course.lesson() != nullptr;
    (session_.appliesFromPlayhead() ? fromNow_ : wholeRun_)->setChecked(true);
    applySwitch_->setVisible(!lesson && !session_.isEditing());
    applySwitch_->setEnabled(!session_.table().trial);
    restart_->setEnabled(!session_.table().trial);
    healthy_->setChecked(session_.table().healthy);
    healthy_->setVisible(!session_.course.hidesFuture());
    restart_->setVisible(!lesson || session_.course.drill() == Course::Drill::Running);
    refreshFirstControls();
    refreshStripKey();
    refreshMore();
    refreshCue();
}

void ControlPanel::refreshFirstControls() {
    if (first_ && session_.isDragging())
        return;
    const std::vector<Address> sliders = session_.mainSliders();
    if (sliders == first_)
        return;
    first_ = sliders;
    clearLayout(*firstControls_);
    for (const bool world : {false, true})
        for (const Address& address : sliders)
            if (address.setting->isWorld() == world)
                firstControls_->addWidget(SettingControl::create(session_, address, {}));
    if (sliders.empty())
        firstControls_->addWidget(noteLabel(tr("Nothing to set in this step.")));
    strips_.schedule();
}

void ControlPanel::showEvent(QShowEvent* /*event*/) {
    strips_.schedule();
}

void ControlPanel::refreshMore() {
    const bool selected = !session_.selection().isEmpty() && !session_.course.lesson();
    const bool open = !session_.course.lesson() && (selected || more_->isChecked() || session_.isEditing());
    if (front_->isHidden() != selected || inspector_->isHidden() == open)
        strips_.schedule();
    front_->setVisible(!selected);
    more_->setVisible(!session_.course.lesson() && (selected || !session_.isEditing()));
    more_->setText(selected ? tr("◂ Main controls") : open ? tr("Fewer settings") : tr("More settings…"));
    more_->setCheckable(!selected);
    thing_->setVisible(open);
    inspector_->setVisible(open);
    if (!open || session_.isDragging())
        return;
    const Graph graph(session_.document.scenario());
    things_.clear();
    for (const Link& link : graph.links)
        things_.push_back({Section::Call, link.caller, link.callee});
    for (const auto& [section, names] : {std::pair(Section::Service, graph.services),
                                         {Section::Traffic, graph.traffics},
                                         {Section::Incident, namesIn(session_.shown().incidents)}})
        for (const std::string& name : names)
            things_.push_back({section, name});
    things_.emplace_back();
    if (selected || session_.isEditing())
        unfolded_ = session_.selection();
    else if (std::ranges::count(things_, unfolded_) == 0 || thing_->count() == 0)
        unfolded_ = first_ && !first_->empty()
                        ? Selection{first_->front().setting->section(), first_->front().name, first_->front().other}
                        : things_[0];
    if (std::ranges::count(things_, unfolded_) == 0)
        unfolded_ = things_[0];
    QStringList titles;
    for (const Selection& thing : things_)
        titles << Inspector::titleOf(thing);
    thing_->setItems(titles);
    thing_->setCurrentText(Inspector::titleOf(unfolded_));
    inspector_->inspect(unfolded_);
}

/// Once, when After's pool first fills, it points at the timeout that would help.
void ControlPanel::refreshStripKey() {
    stripKey_->setVisible(strips_.areWanted() && std::ranges::any_of(session_.mainSliders(), [](const Address& each) {
                              return each.setting->isScalar();
                          }));
}

void ControlPanel::refreshCue() {
    const Results* results = session_.results();
    const auto controls = front_->findChildren<ScalarControl*>(Qt::FindDirectChildrenOnly);
    const auto found =
        std::ranges::find_if(controls, [](const ScalarControl* control) { return control->isVisible(); });
    ScalarControl* control = found == controls.end() ? nullptr : *found;
    cueSpent_ = cueSpent_ || session_.isDragging() || session_.document.history().count() > 0;
    const bool due = results && control && !cueSpent_ && !session_.course.lesson() &&
                     control->address().is(&CallPolicy::readTimeout) &&
                     results->scenario.system.services.contains(control->address().name) &&
                     std::isinf(control->slider().scalar()) &&
                     Recent(*results->of(Side::After).series, session_.playback.position())
                         .wasFull(results->scenario.system.services.at(results->pool()));
    if (due == std::exchange(cued_, due))
        return;
    for (ScalarControl* each : controls)
        each->setCued(due && each == control);
}

void ControlPanel::offerSliderMenu(QPoint position) {
    QWidget* part = widget()->childAt(position);
    while (part && !qobject_cast<SettingControl*>(part))
        part = part->parentWidget();
    if (!part || session_.course.lesson() || session_.isDragging())
        return;
    const Address address = static_cast<SettingControl*>(part)->address();
    std::vector<Address> sliders = session_.mainSliders();
    const bool isFirst = std::erase(sliders, address) > 0;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto offer = [&](const QString& text, const std::vector<Address>& chosen) {
        menu->addAction(text, this, [this, chosen] {
            session_.edit(tr("choose the main controls"),
                          [&](const ScenarioFile& file) { return withSliders(file, chosen); });
        });
    };
    if (isFirst)
        offer(tr("Remove from the main controls"), sliders);
    sliders.insert(isFirst ? sliders.begin() : sliders.end(), address);
    offer(isFirst ? tr("Move to the top") : tr("Add to the main controls"), sliders);
    menu->popup(widget()->mapToGlobal(position));
}

} // namespace lab
