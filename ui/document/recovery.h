#pragma once

#include "ui/document/session.h"

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

namespace lab {

/// Keeps a copy of unsaved work a second behind the user, and finds the copies that a crash left.
class Recovery : public QObject {
    Q_OBJECT

public:
    struct Copy {
        QString file; ///< The copy itself.
        QString title;
        QDateTime written;
    };

    explicit Recovery(Session& session);
    /// A proper exit has asked about unsaved work already, so the copy goes.
    ~Recovery() override;

    /// Newest first. Those of other windows that are still running are left alone.
    static std::vector<Copy> abandonedCopies();
    /// Throws an InputError if the copy cannot be read, and leaves it there.
    void restore(const Copy& copy);
    static void discard(const Copy& copy);

signals:
    void failed(const QString& message);

private:
    void write();

    Session& session_;
    Document& document_;
    QString file_;
    QLockFile lock_;
    QTimer delay_;
};

} // namespace lab
