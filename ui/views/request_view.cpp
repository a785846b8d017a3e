#include "ui/views/request_view.h"

#include "ui/document/qt_text.h"

#include <QScrollArea>

namespace lab {

RequestView::RequestView(Session& owner) : DetailView(owner) {
    const auto followSlowest = [this] { session().follow({.traffic = traffic_->currentText().toStdString()}); };
    connect(traffic_, &QComboBox::activated, this, followSlowest);
    QHBoxLayout* tools =
        rowOf({traffic_, caption_, button(tr("◂ Earlier"), "earlier request", this, [this] { step(-1); }),
               button(tr("Later ▸"), "later request", this, [this] { step(1); }),
               button(tr("Slowest"), "slowest request", this, followSlowest)});
    tools->setContentsMargins(4, 2, 4, 0);
    auto* scroll = new QScrollArea;
    scroll->setAccessibleName(tr("The request in both worlds"));
    setFocusProxy(scroll);
    scroll->setWidget(chart_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(tools);
    layout->addWidget(scroll);
}

void RequestView::refresh(const Results& results) {
    traffic_->setItems(toQt(results.graph.traffics));
    if (results.followed)
        traffic_->setCurrentIndex(results.followed->traffic);
    caption_->setMessage(
        results.followed
            ? tr("arrived at %1. Click any dot or slot for another.").arg(durationText(results.followed->arrived))
            : tr("No request arrives in this run."));
    chart_->setResults(results);
}

void RequestView::step(int direction) {
    const Results* results = session().results();
    if (!results || !results->followed)
        return;
    const RequestRecord followed = *results->followed;
    const auto& requests = results->of(Side::After).run().trace.requests;
    const std::ptrdiff_t here = std::ranges::find(requests, followed.key, &RequestRecord::key) - requests.begin();
    for (std::ptrdiff_t at = here + direction; at >= 0 && at < std::ssize(requests); at += direction)
        if (const RequestRecord& request = requests[static_cast<std::size_t>(at)];
            request.traffic == followed.traffic) {
            session().follow({request.key});
            return;
        }
}

} // namespace lab
