#pragma once

#include "ui/document/session.h"

#include <QCoreApplication>
#include <QPointF>

namespace lab {

/// What the map's tools do to the scenario. Each is one undo step, and selects what it made.
class MapEditor {
    Q_DECLARE_TR_FUNCTIONS(MapEditor)

public:
    explicit MapEditor(Session& session) : session_(session) {}

    bool addService();
    bool addTraffic();
    /// A new service that `caller` calls.
    bool addCallee(const std::string& caller);
    void addIncident();
    void connect(const Link& link);
    void move(const std::string& name, QPointF centre);
    void rename(const Selection& thing, const std::string& name);
    bool duplicateSelection();
    void deleteSelection();

private:
    bool make(const QString& label, const Selection& made, const Document::Edit& edit);
    const System& system() const { return session_.document.scenario().system; }

    Session& session_;
};

} // namespace lab
