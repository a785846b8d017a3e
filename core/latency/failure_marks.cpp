#include "core/latency/failure_marks.h"

#include "core/latency/cell_number.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <array>

namespace lab::latency {
namespace {

/// With the words that spreadsheets in other languages put in the place of false.
bool isFalse(std::string_view cell) {
    return isOneOf(cell, {"false", "no", "n", "f", "falsch", "faux", "falso", "onwaar"});
}

bool isTrue(std::string_view cell) {
    return isOneOf(cell, {"true", "yes", "y", "t", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"});
}

} // namespace

bool FailureMarks::hasFailed(std::string_view success, std::string_view status, std::string_view error) {
    if (!success.empty() && success != "true" && success != "1" && (success == "0" || saysFailure(success)))
        return true;
    if (!error.empty() && error != "0" && !isFalse(error) && !isBlank(error) && !isOneOf(error, {"none", "nil", "ok"}))
        return true;
    return !status.empty() && (status.size() != 3 || status[0] != '2') && saysFailure(status);
}

bool FailureMarks::saysFailure(std::string_view mark) {
    constexpr std::size_t remembered = 1000;
    const auto known = seen_.find(mark);
    const Meaning meaning = known != seen_.end() ? known->second : meaningOfWords(mark);
    if (known == seen_.end() && seen_.size() < remembered)
        seen_.emplace(mark, meaning);
    return meaning == Meaning::Failure;
}

FailureMarks::Meaning FailureMarks::meaningOfWords(std::string_view mark) {
    std::string text = lowered(mark);
    if (text.starts_with("http "))
        text.erase(0, 5);
    // An HTTP status, such as "504 Gateway Timeout" or "5xx". curl writes 000 when no reply came.
    if (text == "000")
        return Meaning::Failure;
    if (std::min(text.find_first_not_of("0123456789x"), text.size()) == 3 && text[0] != 'x' && text[0] != '0')
        return text[0] >= '4' ? Meaning::Failure : Meaning::Success;
    if (isTrue(text) || isOneOf(text, {"ok", "success", "successful", "succeeded", "pass", "passed", "served", "done",
                                       "complete", "completed", "no error", "no_error", "noerror"}))
        return Meaning::Success;
    constexpr std::array stems{"error",   "fail",  "timeout", "timed",  "exceeded",  "unavailable", "exception",
                               "refused", "reset", "cancel",  "reject", "exhausted", "abort",       "unsuccess"};
    const bool failed =
        isFalse(text) || isOneOf(text, {"ko", "err", "nok", "internal"}) || parseNumber(text).value_or(0) >= 400 ||
        std::ranges::any_of(stems, [&](const char* stem) { return text.find(stem) != std::string::npos; });
    return failed ? Meaning::Failure : Meaning::Unknown;
}

std::vector<std::string> FailureMarks::unknown() const {
    constexpr std::size_t most = 5;
    std::vector<std::string> marks;
    for (const auto& [mark, meaning] : seen_)
        if (meaning == Meaning::Unknown && marks.size() < most)
            marks.push_back('"' + mark.substr(0, 40) + '"');
    return marks;
}

} // namespace lab::latency
