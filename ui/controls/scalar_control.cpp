#include "ui/controls/scalar_control.h"

#include "core/analysis/trade_off.h"
#include "core/scenario/input_error.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"

#include <QKeyEvent>
#include <QRegularExpression>

namespace lab {

ScalarControl::ScalarControl(Session& owner, const Address& setting, Options options)
    : SettingControl(owner, setting, options), slider_(new ValueSlider({*setting.setting, system().duration})) {
    slider_->setAccessibleName(title());
    box_->setAccessibleName(tr("%1, typed").arg(title()));
    if (setting.setting->type() == ValueType::Distribution)
        box_->setToolTip(tr("One time stretches the present shape. For a p50 and a p99, type both: 180 ms / 400 ms"));
    box_->setAlignment(Qt::AlignRight);
    box_->setFixedWidth(fontMetrics().horizontalAdvance("00000 ms") + 14);
    connect(slider_, &QSlider::sliderPressed, &owner, &Session::beginDrag);
    connect(slider_, &QSlider::sliderReleased, &owner, &Session::endDrag);
    connect(slider_, &QSlider::valueChanged, this,
            [this] { commit(fromScalar(*address().setting, slider_->scalar(), shape_)); });
    connect(box_, &QLineEdit::returnPressed, this, &ScalarControl::commitTyped);
    box_->installEventFilter(this);
    arrange(box_, slider_);
}

bool ScalarControl::eventFilter(QObject* watched, QEvent* event) {
    const auto key = [&] { return static_cast<QKeyEvent*>(event); };
    // With nothing half typed, Undo means the document's.
    if (event->type() == QEvent::ShortcutOverride && !box_->isModified() &&
        (key()->matches(QKeySequence::Undo) || key()->matches(QKeySequence::Redo)))
        return true;
    const bool escaped = event->type() == QEvent::KeyPress && key()->key() == Qt::Key_Escape && box_->isModified();
    if (event->type() == QEvent::FocusOut && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason)
        commitTyped();
    if (escaped) {
        box_->setModified(false);
        showError({});
        refresh();
    }
    return escaped || SettingControl::eventFilter(watched, event);
}

std::optional<Time> ScalarControl::healthyP99() const {
    const HealthyDay* day = session().insights.healthy();
    const std::string& name = address().name;
    if (!day || !address().has(Trait::TimesReply))
        return std::nullopt;
    const Time measured =
        address().is(&Service::workTimeout)
            ? day->workP99(system(), name)
            : day->replyP99({name, address().is(&Traffic::deadline) ? system().traffics.at(name).to : address().other});
    return measured > 0 ? std::optional(measured) : std::nullopt;
}

void ScalarControl::display(const Value& value) {
    const Setting& setting = *address().setting;
    current_ = value;
    if (!slider_->isSliderDown()) {
        shape_ = value;
        if (address().has(Trait::OnTheClock))
            slider_->setScale({setting, system().duration});
        slider_->showScalar(toScalar(value));
    }
    const auto* latency = std::get_if<Latency>(&value);
    const QString text = latency                                 ? durationText(latency->typical())
                         : setting.type() == ValueType::Duration ? durationText(std::get<Time>(value))
                                                                 : toQt(describeValue(setting, value));
    if (!box_->isModified() && box_->text() != text) {
        const bool selected = box_->hasSelectedText();
        box_->setText(text);
        if (selected)
            box_->selectAll();
    }
    slider_->setAccessibleDescription(text);
    const std::optional<Time> measured = healthyP99();
    const bool differs = !setting.isWorld() && !isDesign();
    slider_->setMarks(differs ? std::optional(toScalar(valueAt(session().document.scenario().system, address())))
                              : std::nullopt,
                      measured ? std::optional(static_cast<double>(*measured)) : std::nullopt);
}

void ScalarControl::setCued(bool cued) {
    cued_ = cued;
    slider_->setCued(cued);
    updateHint();
}

QString ScalarControl::warning() const {
    if (cued_)
        return tr("The pool is full. Drag this to the left.");
    const HealthyDay* day = session().insights.healthy();
    const LinkTally* tally = day && (address().is(&CallPolicy::readTimeout) || address().is(&CallPolicy::totalTimeout))
                                 ? day->find({address().name, address().other})
                                 : nullptr;
    const double cut = tally ? costOfTimeout(std::get<Time>(current_), tally->samples().replies, 0).percentCut : 0;
    return cut > 1 ? tr("It cuts %1 % of healthy calls.").arg(toQt(formatPercent(cut))) : QString();
}

QString ScalarControl::remark() const {
    if (const auto* latency = std::get_if<Latency>(&current_); latency && latency->shape > Latency::Shape::Fixed)
        return toQt(describeValue(*address().setting, current_)) +
               (latency->shape == Latency::Shape::LogNormal ? tr(". Type p50 / p99.") : "");
    const std::optional<Time> measured = healthyP99();
    if (!measured)
        return {};
    const Time limit = std::get<Time>(current_);
    if (limit == never)
        return tr("Healthy, 99 in 100 take under %1 (p99).").arg(durationText(*measured));
    return tr("%1 × the healthy p99 of %2.")
        .arg(inSeconds(limit) / inSeconds(*measured), 0, 'f', 1)
        .arg(durationText(*measured));
}

void ScalarControl::commitTyped() {
    if (!box_->isModified() || !isAlive())
        return;
    box_->setModified(false);
    const Setting& setting = *address().setting;
    QString typed = box_->text().remove("/s").trimmed();
    static const QRegularExpression twoPercentiles(R"(^(?:p50)?\s*([^/]+?)\s*(?:/|,?\s*p99)\s*([^/]+)$)");
    if (const auto match = twoPercentiles.match(typed);
        match.hasMatch() && setting.type() == ValueType::Distribution && !typed.startsWith('{'))
        typed = QString(R"({ p50 = "%1", p99 = "%2" })").arg(match.captured(1), match.captured(2));
    try {
        Value value = parseValue(setting, typed.isEmpty() ? "none" : typed.toStdString());
        if (setting.type() == ValueType::Distribution && !typed.startsWith('{'))
            value = fromScalar(setting, toScalar(value), current_);
        commit(value);
    } catch (const InputError& error) {
        showError(toQt(error.cause()));
        emit session().notice(title() + ": " + toQt(error.cause()));
        // A slip can be mended where it is, until the box is left.
        box_->setModified(box_->hasFocus());
    }
    refresh();
}

} // namespace lab
