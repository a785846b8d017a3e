#pragma once

#include "ui/document/moment.h"
#include "ui/figures/limit_figure.h"
#include "ui/figures/thread_lanes.h"

namespace lab {

/// One world's watched service at the playhead. Requests come in from the left, queue, and take a thread or are turned
/// away. Each thread's bar grows while it waits on a dependency at the right, until it meets the timeout: the wall.
class PoolPicture : public LimitFigure {
    Q_OBJECT

public:
    struct Wall {
        std::optional<Address> address;
        Time value = never;
        Time scaleEnd = second; ///< The same in both worlds.
    };

    explicit PoolPicture(Side side);

    void present(std::shared_ptr<const Moment> moment, const Wall& wall);
    void setPointed(bool pointed);
    /// As last painted.
    struct Bar {
        QRectF lane;
        double end;
        std::uint64_t key;
    };
    const std::vector<Bar>& bars() const { return bars_; }

signals:
    void requestClicked(std::uint64_t key);
    void dependencyClicked(const lab::Link& link);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Layout {
        double line;
        QRectF visitors;
        QRectF pool;
        QRectF queue;
        QRectF lanes;
        QRectF dependencies;
        QRectF captions;
    };

    struct Queue {
        std::int64_t size = 0;
        std::int64_t waiting = 0;
        std::vector<const Occupant*> known{};

        bool isFull() const { return size > 0 && waiting >= size; }
    };
    static constexpr double groupGap = 5; ///< Between replicas.

    const Results& results() const { return *moment_->results; }
    const TimeSeries& series() const { return *results().of(side_).series; }
    const System& system() const { return *moment_->of(side_).system; }
    const Service& service() const { return system().services.at(results().pool()); }
    const PoolSnapshot& pool() const { return moment_->pool(side_); }
    Time now() const { return moment_->of(side_).snapshot.time; }

    // pool_picture.cpp: the parts' places, and the words around the pool.
    Layout layoutNow() const;
    QFont fontFor(double factor, bool bold = false) const;
    Track track() const override;
    void clickAt(QPointF position) override;
    void paintFrame(QPainter& painter, const Theme& theme, const Layout& at);
    void paintWall(QPainter& painter, const Theme& theme, const Layout& at) const;
    void paintCaptions(QPainter& painter, const Theme& theme, const Layout& at) const;
    std::optional<std::size_t> wallLink() const;
    /// The wall is its callers' limit, since the service waits on nothing.
    bool isWallIncoming() const;

    // pool_picture_threads.cpp
    ThreadLanes::Shape laneShape(const Layout& at) const;
    Time lengthOf(const Occupant& occupant) const;
    bool isStoppedByWall(const Wait& wait) const;
    bool isOfAnotherPart(const Occupant& occupant) const;
    QStringList captionsOf(const Occupant& occupant) const;
    void paintThreads(QPainter& painter, const Theme& theme, const Layout& at);
    void paintBar(QPainter& painter, const Theme& theme, const QRectF& lane, const Occupant& occupant,
                  const Track& along);

    // pool_picture_queues.cpp
    void paintQueues(QPainter& painter, const Theme& theme, const Layout& at);
    bool paintPlaces(QPainter& painter, const Theme& theme, const QRectF& box, const Queue& queue, double line);
    void paintGauge(QPainter& painter, const Theme& theme, const QRectF& box, const Queue& queue, double line);

    // pool_picture_neighbours.cpp
    void paintVisitors(QPainter& painter, const Theme& theme, const Layout& at) const;
    void paintDependencies(QPainter& painter, const Theme& theme, const Layout& at);
    std::pair<QStringList, bool> stateOf(const Surroundings::Dependency& dependency) const;

    Side side_;
    std::shared_ptr<const Moment> moment_;
    std::optional<std::size_t> wallLink_;
    Time scaleEnd_ = second;
    bool pointed_ = false;
    ThreadLanes lanes_;
    std::vector<Bar> bars_;
    std::vector<std::pair<QRectF, std::uint64_t>> queued_;
    std::vector<std::pair<QRectF, std::size_t>> dependencyBoxes_;
};

/// A scale for the bars that Before's waits and After's wall both fit.
Time scaleEndFor(const Results& results, const std::optional<Address>& wall, Time wallValue);

} // namespace lab
