#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lab {

/// The services where one user request has committed. An idempotency key is the callee's way to look this up.
class Commits {
public:
    enum class Result : std::uint8_t { First, Duplicate, Skipped };

    Result commit(std::uint16_t service, bool hasKey) {
        if (std::ranges::find(services_, service) != services_.end())
            return hasKey ? Result::Skipped : Result::Duplicate;
        services_.push_back(service);
        return Result::First;
    }

    const std::vector<std::uint16_t>& services() const { return services_; }
    void clear() { services_.clear(); }

private:
    std::vector<std::uint16_t> services_;
};

} // namespace lab
