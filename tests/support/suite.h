#pragma once

#include "core/scenario/input_error.h"

#include <QTest>
#include <functional>
#include <map>
#include <memory>

namespace lab::test {

using SuiteMaker = std::unique_ptr<QObject> (*)();

struct Suite {
    SuiteMaker make;
    bool needsApplication; ///< Only the window's suites do.
};

/// By the name of the file that defines each.
std::map<std::string, Suite>& suites();
bool addSuite(const char* file, SuiteMaker make) noexcept;

/// The message of the InputError that `action` throws, or "no error".
template <class Action>
QString errorOf(Action action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

} // namespace lab::test

#define LAB_SUITE(Class)                                                                                               \
    static const bool registered##Class =                                                                              \
        lab::test::addSuite(__FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); })

#define LAB_BETWEEN(value, low, high)                                                                                  \
    do {                                                                                                               \
        const double labFigure = (value);                                                                              \
        QVERIFY2(labFigure >= (low) && labFigure <= (high), qPrintable(QString::number(labFigure)));                   \
    } while (false)

#define LAB_CONTAINS(text, part)                                                                                       \
    do {                                                                                                               \
        const QString labText = lab::test::asQString(text);                                                            \
        QVERIFY2(labText.contains(part), qPrintable(labText.left(1500)));                                              \
    } while (false)

namespace lab::test {

inline QString asQString(const QString& text) {
    return text;
}

inline QString asQString(const std::string& text) {
    return QString::fromStdString(text);
}

} // namespace lab::test
