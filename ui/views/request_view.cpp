#include "ui/views/request_view.h"

#include "ui/document/qt_text.h"

#include <QScrollArea>

namespace lab {

RequestView::RequestView(Session& owner) : DetailView(owner) {
    const auto followSlowest = [this] { session().followSlowest(traffic_->currentText().toStdString()); };
    connect(traffic_, &QComboBox::activated, this, followSlowest);
    QHBoxLayout* tools =
        rowOf({traffic_, caption_, button(tr("◂ Earlier"), "earlier request", this, [this] { step(-1); }),
               button(tr("Later ▸"), "later request", this, [this] { step(1); }),
               button(tr("Slowest so far"), "slowest request", this, followSlowest)});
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
        traffic_->setCurrentIndex(results.followed->request.traffic);
    caption_->setMessage(results.followed ? tr("arrived at %1").arg(clockText(results.followed->request.arrived))
                         : results.request.request ? tr("No request arrives in this run.")
                                                   : tr("Finding the request…"));
    chart_->setResults(results);
}

void RequestView::showEvent(QShowEvent* event) {
    session().setRequestShown(true);
    DetailView::showEvent(event);
}

void RequestView::hideEvent(QHideEvent* /*event*/) {
    session().setRequestShown(false);
}

void RequestView::step(int direction) {
    const Results* results = session().results();
    if (!results || !results->followed)
        return;
    if (const auto key = direction < 0 ? results->followed->earlier : results->followed->later)
        session().follow({key});
}

} // namespace lab
