#pragma once

#include "core/advice/remedies.h"

/// What Protect may try.
namespace lab::advice {

/// One kind of defence at one service. A later one of the same kind there takes its place.
struct Measure {
    enum class Kind : std::uint8_t {
        Mend,
        Deadline,
        Timeout,
        Retries,
        WorkTimeout,
        Bulkhead,
        ClientBulkhead,
        Breaker,
        Queue
    };

    Kind kind;
    std::string service; ///< It bears on the faults of this service and those below it.
    Remedy settings;
    std::string purpose;
    std::optional<Trial> shownBy{};
    std::vector<QuotedFigure> quoted{}; ///< By the finding that it mends.
};

using Measures = std::vector<Measure>;

inline constexpr std::array kindsToSearch{
    Measure::Kind::WorkTimeout, Measure::Kind::Timeout,        Measure::Kind::Bulkhead, Measure::Kind::Breaker,
    Measure::Kind::Queue,       Measure::Kind::ClientBulkhead, Measure::Kind::Retries,  Measure::Kind::Deadline};

/// It saves no request that needs the broken service, so it is of use only where a fault spreads.
constexpr bool containsOnly(Measure::Kind kind) {
    return kind >= Measure::Kind::Bulkhead;
}

/// The alternatives for one kind at one service.
Measures measuresAt(const Evidence& evidence, Measure::Kind kind, const std::string& service);
/// Some measures help only when every service has them. Each item is a choice among such sets.
std::vector<std::vector<Measures>> measuresEverywhere(const Evidence& evidence);

} // namespace lab::advice
