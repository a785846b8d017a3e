#pragma once

#include "ui/controls/setting_control.h"

namespace lab {

/// A service's calls, or one traffic's route through it: which are made, in what order, and which in parallel.
class RouteControl : public SettingControl {
    Q_OBJECT

public:
    RouteControl(Session& owner, const Address& setting, Options options);

private:
    struct Entry {
        std::string callee;
        bool made = true;
        bool withPrevious = false;
        bool operator==(const Entry&) const = default;
    };

    void display(const Value& value) override;
    void addRow(std::size_t index);
    void revise(const std::function<void(std::vector<Entry>&)>& change);

    std::optional<std::vector<Entry>> shown_;
    std::vector<Entry> entries_;
    QVBoxLayout* rows_;
};

} // namespace lab
