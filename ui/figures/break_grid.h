#pragma once

#include "core/analysis/breakage.h"

#include <QTableWidget>

namespace lab {

/// Services down and faults across. Each cell has Before beside After, and those who need the service above the
/// bystanders.
class BreakGrid : public QTableWidget {
    Q_OBJECT

public:
    BreakGrid();

    void present(Breakage breakage);
    const Breakage& breakage() const { return breakage_; }

    /// Figures of an earlier value are drawn faintly until the new ones come.
    void setStale(bool stale);
    bool isStale() const { return stale_; }

signals:
    void trialChosen(const lab::Trial& trial);

private:
    void keyPressEvent(QKeyEvent* event) override;
    void choose(int row, int column);

    Breakage breakage_;
    bool stale_ = false;
};

} // namespace lab
