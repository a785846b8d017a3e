#pragma once

#include "ui/document/session.h"
#include "ui/style/widgets.h"

namespace lab {

/// Edits one setting. Which kind of control that takes comes from the table of settings.
class SettingControl : public QWidget {
    Q_OBJECT

public:
    /// A defence is changed in After. A design setting, in the editor, changes the system itself.
    enum class Role : std::uint8_t { Play, Design };
    struct Options {
        Role role = Role::Play;
        bool namesOwner = true; ///< "shipping read timeout", not "read timeout".
    };

    static SettingControl* create(Session& session, const Address& address, Options options);
    const Address& address() const { return address_; }

protected:
    SettingControl(Session& session, Address address, Options options);

    /// False once the thing that it belongs to has gone, just before the control does.
    bool isAlive() const;
    const System& system() const;
    void commit(const Value& value);
    void refresh();
    virtual void display(const Value& value) = 0;
    /// Says what the setting's present value does, if there is something to say.
    virtual QString remark() const { return {}; }
    /// Says what harm it does. This comes before any remark.
    virtual QString warning() const { return {}; }
    void updateHint();
    void changeEvent(QEvent* event) override;

    Session& session() const { return session_; }
    bool isDesign() const { return role_ == Role::Design; }
    const QString& title() const { return title_; }
    /// Puts the title on the left of `beside`, and `below` under both.
    void arrange(QWidget* beside, QWidget* below);
    void showError(const QString& message);

private:
    Session& session_;
    Address address_;
    Role role_;
    bool namesOwner_;
    QString title_;
    QString error_;
    ElidedLabel* hint_ = new ElidedLabel;
};

} // namespace lab
