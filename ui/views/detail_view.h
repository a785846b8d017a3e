#pragma once

#include "ui/document/session.h"
#include "ui/style/widgets.h"

namespace lab {

/// One of the views that take turns in the middle of the window. It costs nothing while it is hidden. Its focus proxy
/// is the part that its shortcut leads to.
class DetailView : public QWidget {
    Q_OBJECT

public:
    /// The picture that "Save chart" saves, if the view has one.
    virtual QWidget* chart() { return nullptr; }
    virtual bool isBusy() const { return false; }

protected:
    explicit DetailView(Session& session);

    Session& session() const { return session_; }
    /// Brings the view up to date now if it can be seen, and otherwise when it next can.
    void invalidate();
    virtual void refresh(const Results& results) = 0;
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    Session& session_;
};

} // namespace lab
