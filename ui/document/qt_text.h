#pragma once

#include "core/scenario/duration.h"
#include "core/scenario/text.h"

#include <QStringList>
#include <vector>

namespace lab {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList toQt(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts)
        list << toQt(text);
    return list;
}

inline QString toHtmlText(std::string_view text) {
    return toQt(text).toHtmlEscaped();
}

inline QString clockText(Time time) {
    return toQt(describeClockTime(time));
}

inline QString durationText(Time duration) {
    return toQt(describeDuration(duration));
}

inline QString capitalised(const QString& text) {
    return toQt(capitalised(text.toStdString()));
}

/// For tooltips and rich labels, where Qt would otherwise read a user's "<b>" as markup.
inline QString asRichText(const QString& text) {
    return "<span>" + text.toHtmlEscaped().replace('\n', "<br>") + "</span>";
}

/// For buttons, menus and tabs, where an ampersand would otherwise mark a shortcut.
inline QString asMenuText(QString text) {
    return text.replace('&', "&&");
}

} // namespace lab
