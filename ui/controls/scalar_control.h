#pragma once

#include "ui/controls/setting_control.h"
#include "ui/controls/value_slider.h"

#include <QLineEdit>

namespace lab {

/// A slider with a box to type in, for a time, a latency or a number.
class ScalarControl : public SettingControl {
    Q_OBJECT

public:
    ScalarControl(Session& owner, const Address& setting, Options options);
    ValueSlider& slider() const { return *slider_; }

    /// Points it out as the one to drag.
    void setCued(bool cued);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void display(const Value& value) override;
    QString warning() const override;
    QString remark() const override;
    void commitTyped();
    std::optional<Time> healthyP99() const;

    ValueSlider* slider_;
    QLineEdit* box_ = new QLineEdit;
    bool cued_ = false;
    Value current_;
    Value shape_; ///< A latency keeps its shape even when a drag passes through zero.
};

} // namespace lab
