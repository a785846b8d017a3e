#pragma once

#include "ui/controls/setting_control.h"

namespace lab {

/// Every setting of one traffic, service, call or incident, generated from the table of settings.
class Inspector : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(Session& session);
    /// Rebuilds only if the list of settings has changed, so a slider survives its own drag.
    void inspect(const Selection& selection);

    static QString titleOf(const Selection& selection);

signals:
    void rebuilt();

private:
    void addUsersOfCall(const Link& link);

    Session& session_;
    std::vector<Address> addresses_;
    std::vector<std::pair<std::string, bool>> users_;
    bool editing_ = false;
    QVBoxLayout* layout_;
};

} // namespace lab
