#pragma once

#include "ui/document/course.h"
#include "ui/document/moment.h"
#include "ui/document/runner.h"

namespace lab {

/// The traffic, service, call or incident that is picked on the map or the timeline.
struct Selection {
    Section section = Section::Run; ///< Run means nothing.
    std::string name{};
    std::string other{};

    bool isEmpty() const { return section == Section::Run; }
    bool operator==(const Selection&) const = default;
};

/// All that a window shows, with no widgets: the document, its runs, the playhead, and how the user is looking at them.
class Session : public QObject {
    Q_OBJECT

public:
    Session();

    Library library;
    Document document;
    Playback playback;
    Runner runner;
    Insights insights{document};
    Course course{document, library, insights, playback};

    /// A file or a built-in. On an InputError the open scenario stays.
    void open(const QString& pathOrName);
    /// Whether closing now would lose anything. A lesson keeps its own progress.
    bool hasUnsavedWork() const;

    const Results* results() const { return runner.results(); }

    /// Null until the first run ends.
    std::shared_ptr<const Moment> moment() const;
    /// The controls that the scenario, or the lesson's step, is about.
    const std::vector<Address>& mainSliders() const;

    /// Its range follows the latest timed change, until another is chosen.
    const TableOptions& table() const { return table_; }
    void setTable(const TableOptions& options);
    void setRange(TimeRange range);
    /// Plays it from the start in place of the scenario's incidents. The document stays as it is.
    void playTrial(const Trial& trial);
    void endTrial();
    /// What the timeline shows: the trial if one is playing, and otherwise the document.
    const Scenario& played() const { return trial_ ? trial_->scenario : document.scenario(); }
    /// "when shipping hangs". Empty unless a trial is playing.
    std::string trialWhen() const { return trial_ ? trial_->when : ""; }
    void watch(const std::string& pool, const std::string& traffic);
    void follow(const RequestChoice& choice);
    /// The slowest that has ended by the playhead. Of any traffic, if none is named.
    void followSlowest(const std::string& traffic);
    void setRequestShown(bool shown);

    const Selection& selection() const { return selection_; }
    void select(const Selection& selection);
    /// The selected service, or the callee of the selected call, or else one at the far end of the graph.
    std::string serviceInFocus() const;
    bool isEditing() const { return editing_; }
    void setEditing(bool editing);
    bool appliesFromPlayhead() const { return fromPlayhead_; }
    void setFromPlayhead(bool fromPlayhead);
    bool isDragging() const { return heldHorizon_.has_value(); }

    /// After as it stands at the playhead, which is what the controls show.
    const System& shown() const;
    /// When a change made now would take effect. Zero for the whole run.
    Time changeTime() const;

    /// Everything between these two is one change, at one time, and one undo step.
    void beginDrag();
    void endDrag();
    /// What a control does. It follows the "apply to" switch.
    bool change(const Address& address, const Value& value);
    /// For the whole run, in one undo step.
    bool apply(const QString& label, const std::vector<Override>& settings);
    /// Any other edit. A lesson, or text that does not parse yet, refuses it.
    bool edit(const QString& label, const Document::Edit& change);
    void restart(const std::string& service);
    /// With no host, it becomes a service of its own. Says which settings that leaves with nothing to act on.
    void makePart(std::string service, std::string host);

signals:
    void optionsChanged();
    void selectionChanged();
    void shownChanged();
    void momentChanged();
    void draggingChanged();
    void requestChosen();
    void trialStarted();
    void notice(const QString& message);

private:
    void begin();
    void rerun();
    void restage();
    void playFromStart();
    std::ptrdiff_t changesReached() const;
    void updateShown(bool documentChanged);
    bool refuses(const QString& reason);
    QString whyBlocked() const;

    TableOptions table_;
    TimeRange usualRange_;
    std::optional<Staging> trial_;
    std::string pool_;
    std::string traffic_;
    RequestChoice choice_;
    bool requestShown_ = false;
    Selection selection_;
    bool editing_ = false;
    bool fromPlayhead_ = false;
    std::optional<Time> heldHorizon_;
    Time dragTime_ = 0;
    std::optional<Address> lastKeyed_;
    QElapsedTimer sinceKeyed_;
    mutable std::shared_ptr<const Moment> moment_;
    mutable std::vector<Address> sliders_;
    mutable int slidersFor_ = -1; ///< The revision.
    mutable System shown_;
    mutable std::pair<int, std::ptrdiff_t> shownFor_{-1, 0}; ///< The revision, and the timed changes reached.
    std::ptrdiff_t changesShown_ = 0;
};

} // namespace lab
