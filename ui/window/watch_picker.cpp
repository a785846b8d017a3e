#include "ui/window/watch_picker.h"

#include "ui/document/qt_text.h"

namespace lab {

WatchPicker::WatchPicker(Session& session) : session_(session) {
    pool_->setObjectName("watched pool");
    traffic_->setObjectName("watched traffic");
    setLayout(rowOf({plainLabel(tr("Watch")), traffic_, plainLabel(tr("at")), pool_}));
    connect(pool_, &QComboBox::textActivated, this,
            [this](const QString& name) { session_.watch(name.toStdString(), ""); });
    connect(traffic_, &QComboBox::textActivated, this,
            [this](const QString& name) { session_.watch("", name.toStdString()); });
    connect(&session.runner, &Runner::resultsChanged, this, &WatchPicker::refresh);
    refresh();
}

void WatchPicker::refresh() {
    const Results* results = session_.results();
    if (!results)
        return;
    std::vector<std::string> hosts = results->graph.services;
    std::erase_if(hosts, [&](const std::string& name) { return results->graph.hostsOfParts.contains(name); });
    pool_->setItems(toQt(hosts));
    pool_->setCurrentIndex(static_cast<int>(std::ranges::find(hosts, results->pool()) - hosts.begin()));
    traffic_->setItems(toQt(results->graph.traffics));
    traffic_->setCurrentIndex(static_cast<int>(results->focus.traffic));
}

} // namespace lab
