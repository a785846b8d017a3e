#include "ui/window/story_line.h"

#include "core/analysis/replay/narration.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QPainter>

namespace lab {

StoryLine::StoryLine(Session& session) : session_(session) {
    setObjectName("story");
    setAccessibleName(tr("What is happening"));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(&session, &Session::momentChanged, this, &StoryLine::refresh);
    refresh();
}

QSize StoryLine::sizeHint() const {
    constexpr int usualLetters = 165;
    const int rowsEach = std::min(3, 1 + usualLetters * fontMetrics().averageCharWidth() / std::max(1, width()));
    return {400, 2 * rowsEach * fontMetrics().lineSpacing() + 8};
}

void StoryLine::resizeEvent(QResizeEvent* /*event*/) {
    updateGeometry();
}

std::array<StoryLine::Sentence, 2> StoryLine::sentencesAt(const Moment& moment) const {
    if (moment.secrets.incidents)
        return {Sentence{"", session_.course.drill() == Course::Drill::None
                                 ? tr("What happens here is told once you have answered.")
                                 : tr("Watch the threads, and work out what is wrong.")}};
    if (moment.isOver() && !moment.isRecap())
        return {Sentence{"", tr("No more requests arrive. Those still under way are followed to their end.")}};
    const Results& results = *moment.results;
    const auto stageOf = [&](Side side) {
        return Stage{*moment.of(side).system, *results.of(side).series, moment.pool(side)};
    };
    const Narration told = narrate(results.scenario, session_.mainSliders(), stageOf(Side::Before),
                                   stageOf(Side::After), results.graph, results.surroundings, moment.time);
    const QString when = moment.isRecap() ? tr(", at %1").arg(clockText(roundedDuration(moment.time, 3))) : QString();
    const bool invites = told.isUnprotected && !session_.course.lesson();
    // A caller that leaves frees none of these threads, so that wall is no cure.
    const QString invitation = results.surroundings.dependencies.empty()
                                   ? tr("the same, so far. Try the sliders.")
                                   : tr("the same, so far. Drag the purple wall in After's picture, or a slider.");
    return {Sentence{tr("Before%1:").arg(when), toQt(told.before)},
            Sentence{tr("After%1:").arg(when), invites ? invitation : toQt(told.after), invites}};
}

void StoryLine::refresh() {
    const std::shared_ptr<const Moment> moment = session_.moment();
    if (!moment)
        return;
    const std::array<Sentence, 2> fresh = sentencesAt(*moment);
    if (fresh == std::exchange(sentences_, fresh))
        return;
    setAccessibleDescription(
        QStringList{fresh[0].lead, fresh[0].text, fresh[1].lead, fresh[1].text}.join(' ').trimmed());
    update();
}

void StoryLine::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    const QFont bold = scaledFont(font(), 1, true);
    const int indent = sentences_[0].lead.isEmpty() ? 0 : QFontMetrics(bold).horizontalAdvance(sentences_[0].lead) + 8;
    QRect row(12, 2, width() - 20, height() / 2 - 2);
    for (const Sentence& sentence : sentences_) {
        painter.setPen(theme.ink);
        painter.setFont(bold);
        painter.drawText(row, Qt::AlignTop, sentence.lead);
        const QRect room = row.adjusted(indent, 0, 0, 0);
        // Long names can outgrow the room, and then the type gives way.
        for (const double scale : {1.0, 0.92, 0.84, 0.76}) {
            painter.setFont(scaledFont(font(), scale, sentence.callsForAction));
            if (painter.boundingRect(room, Qt::TextWordWrap, sentence.text).height() <= room.height())
                break;
        }
        painter.setPen(sentence.callsForAction ? theme.accent : theme.ink);
        painter.drawText(room, Qt::TextWordWrap, sentence.text);
        row.translate(0, row.height());
    }
}

} // namespace lab
