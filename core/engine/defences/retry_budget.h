#pragma once

#include "core/scenario/system.h"

#include <algorithm>
#include <cmath>

namespace lab {

/// Lets successes pay for retries, so that retrying stops when nothing succeeds.
class RetryBudget {
public:
    bool spendToken(const CallPolicy& policy) {
        if (policy.retryTokens == unlimited)
            return true;
        if (policy.retryTokens * token - spent_ < token)
            return false;
        spent_ += token;
        return true;
    }

    double tokensLeft(const CallPolicy& policy) const {
        return static_cast<double>(policy.retryTokens) - static_cast<double>(spent_) / token;
    }

    /// A budget that has since been made smaller, to `tokensNow`, is empty at worst.
    void recordSuccess(const CallPolicy& policy, std::int64_t tokensNow) {
        if (spent_ == 0)
            return;
        const std::int64_t owed = tokensNow == unlimited ? spent_ : std::min(spent_, tokensNow * token);
        spent_ = std::max<std::int64_t>(0, owed - std::llround(policy.retryRefill * token));
    }

private:
    /// Counting in millionths makes ten refills of 0.1 exactly one token.
    static constexpr std::int64_t token = 1'000'000;
    std::int64_t spent_ = 0;
};

} // namespace lab
