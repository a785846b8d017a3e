#pragma once

#include "core/analysis/advice/advice.h"

namespace lab::advice {

using Findings = std::vector<Finding>;

// missing_limits.cpp
void missingTimeout(const Evidence& evidence, Findings& findings);
void noConnectTimeout(const Evidence& evidence, Findings& findings);
void unboundedWait(const Evidence& evidence, Findings& findings);
void poolPressure(const Evidence& evidence, Findings& findings);

// chosen_values.cpp
void inverted(const Evidence& evidence, Findings& findings);
void uniform(const Evidence& evidence, Findings& findings);
void thinMargin(const Evidence& evidence, Findings& findings);
void excessive(const Evidence& evidence, Findings& findings);
void belowP99(const Evidence& evidence, Findings& findings);
void budgetOverrun(const Evidence& evidence, Findings& findings);

// retries.cpp
void retryWithoutKey(const Evidence& evidence, Findings& findings);
void retryAmplification(const Evidence& evidence, Findings& findings);
void retryWithoutJitter(const Evidence& evidence, Findings& findings);
void noRoomToRetry(const Evidence& evidence, Findings& findings);
void breakerWithoutTimeout(const Evidence& evidence, Findings& findings);

inline constexpr Time comfortableMargin = 500 * millisecond;
inline constexpr Finding::Level problem = Finding::Level::Problem;
inline constexpr Finding::Level note = Finding::Level::Note;

template <class Choice>
Value choice(Choice chosen) {
    return static_cast<std::int64_t>(chosen);
}

} // namespace lab::advice
