#include "core/engine/kernel/event_queue.h"
#include "core/engine/places.h"
#include "tests/support/suite.h"

#include <random>
#include <set>

using namespace lab;
using namespace lab::engine;

namespace {

/// Users in an event queue, and the same in a sorted set that says what the queue should answer.
class Crowd {
public:
    static constexpr std::size_t size = 4 * AlarmTree::mostLeaves;

    Crowd() : users_(size) {
        for (std::size_t index = 0; index < size; ++index) {
            users_[index].traffic = &traffic_;
            users_[index].user = static_cast<std::int64_t>(index);
        }
    }

    void set(std::size_t index, Time time) {
        expected_.erase({users_[index].alarm, index});
        if (time != never)
            expected_.emplace(time, index);
        if (time != never && ++sets_ % 3 == 0)
            queue_->setTimer(users_[index], time);
        else
            queue_->set(users_[index], time);
    }

    void cancel(std::size_t index) {
        expected_.erase({users_[index].alarm, index});
        queue_->cancel(users_[index]);
    }

    void tidy() { queue_->tidy(); }
    bool isEmpty() const { return expected_.empty(); }
    std::pair<Time, std::size_t> first() const { return *expected_.begin(); }
    bool agrees() { return isEmpty() ? queue_->next().alarm == never : &queue_->next() == &users_[first().second]; }

    bool emptiesInOrder() {
        while (!isEmpty() && agrees())
            cancel(first().second);
        return isEmpty() && agrees();
    }

private:
    int sets_ = 0;
    TrafficState traffic_;
    std::vector<Source> users_;
    std::unique_ptr<EventQueue> queue_ = std::make_unique<EventQueue>();
    std::set<std::pair<Time, std::size_t>> expected_;
};

} // namespace

class EventQueueTest : public QObject {
    Q_OBJECT

private slots:
    void alarmsRingInOrderWhileOthersComeAndGo_data() {
        QTest::addColumn<Time>("start");
        QTest::addColumn<Time>("spread");
        QTest::newRow("all at one instant") << second << Time{1};
        QTest::newRow("many ties") << Time{0} << Time{50};
        QTest::newRow("few ties") << Time{0} << minute;
        QTest::newRow("past what a node of the tree can hold") << (Time{1} << 61U) << minute;
    }

    void alarmsRingInOrderWhileOthersComeAndGo() {
        QFETCH(const Time, start);
        QFETCH(const Time, spread);
        std::mt19937_64 random(8);
        const auto after = [&](Time now) {
            return now + static_cast<Time>(random() % static_cast<std::uint64_t>(spread));
        };
        Crowd crowd;
        for (std::size_t index = 0; index < Crowd::size; ++index)
            crowd.set(index, after(start));
        for (int step = 0; step < 40'000; ++step) {
            QVERIFY(crowd.agrees());
            const auto [now, ringing] = crowd.first();
            crowd.cancel(ringing);
            crowd.set(random() % Crowd::size, step % 16 == 0 ? never : after(now));
            if (step % 4 != 0)
                crowd.set(ringing, after(now));
            if (step % 8 == 0)
                crowd.cancel(random() % Crowd::size);
            if (step % 1000 == 0)
                crowd.tidy();
        }
        QVERIFY(crowd.emptiesInOrder());
    }

    void eachAlarmMayComeBeforeAllOthers() {
        Crowd crowd;
        for (std::size_t index = 0; index < Crowd::size; ++index) {
            crowd.set(index, static_cast<Time>(Crowd::size - index));
            QVERIFY(crowd.agrees());
        }
        QVERIFY(crowd.emptiesInOrder());
    }

    void anAlarmSetOverAndOverRingsOnce() {
        Crowd crowd;
        for (std::size_t index = 0; index < Crowd::size; ++index)
            crowd.set(index, static_cast<Time>(index));
        for (std::size_t again = 0; again < Crowd::size; ++again)
            crowd.set(Crowd::size / 2, minute);
        QVERIFY(crowd.emptiesInOrder());
    }
};

LAB_SUITE(EventQueueTest);
#include "event_queue_test.moc"
