#include "ui/views/detail_view.h"

#include <QEvent>

namespace lab {

DetailView::DetailView(Session& session) : session_(session) {
    connect(&session.runner, &Runner::resultsChanged, this, &DetailView::invalidate);
}

void DetailView::invalidate() {
    if (const std::shared_ptr<const Results> results = session_.runner.sharedResults(); results && isVisible())
        refresh(*results);
}

void DetailView::showEvent(QShowEvent* /*event*/) {
    invalidate();
}

void DetailView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        invalidate();
}

} // namespace lab
