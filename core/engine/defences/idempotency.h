#pragma once

#include <boost/dynamic_bitset.hpp>
#include <cstdint>

namespace lab {

/// The services where one user request has committed. An idempotency key is the callee's way to look this up.
class Commits {
public:
    enum class Result : std::uint8_t { First, Duplicate, Skipped };

    Result commit(std::size_t service, bool hasKey) {
        if (service >= services_.size())
            services_.resize(service + 1);
        if (!services_.test_set(service))
            return Result::First;
        return hasKey ? Result::Skipped : Result::Duplicate;
    }

    bool any() const { return !services_.empty(); }

    /// Hands over each service, and forgets them all.
    template <class Visit>
    void drain(Visit visit) {
        for (std::size_t at = services_.find_first(); at < services_.size(); at = services_.find_next(at))
            visit(at);
        services_.clear();
    }

private:
    boost::dynamic_bitset<> services_;
};

} // namespace lab
