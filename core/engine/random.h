#pragma once

#include "core/engine/kernel/inlining.h"
#include "core/scenario/latency.h"

#include <array>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace lab {

/// Names a request, an attempt or a draw. Luck depends on keys alone, never on how many draws came earlier.
using Key = std::uint64_t;

inline Key keyOf(Key parent, std::uint64_t part) {
    const std::array<std::uint64_t, 2> words{parent, part};
    return XXH3_64bits(words.data(), sizeof words);
}

inline Key keyOf(std::string_view name) {
    return XXH3_64bits(name.data(), name.size());
}

/// Main is an attempt's own work, or the gap after a request. A key is a hash already, so that draw uses it as it is.
enum class Purpose : std::uint8_t {
    Main,
    Think,
    Handshake,
    Share,
    Trickle,
    Jitter,
    Fallback,
    Replica,
    CacheKey,
    FirstPause,
    Phase,
    Skip,
    Error,
    Close
};

/// The random bits of one draw, in the form that Boost.Random reads.
class Luck {
public:
    using result_type = std::uint64_t; // NOLINT(readability-identifier-naming)

    Luck(Key key, Purpose purpose) : key_(key), counter_(static_cast<std::uint64_t>(purpose) << 32U) {}

    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return ~result_type{0}; }
    result_type operator()() { return counter_++ == 0 ? key_ : keyOf(key_, counter_); }

    /// From 0 up to but not including 1.
    double uniform() { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }
    double exponential() { return boost::random::exponential_distribution<double>()(*this); }
    Time between(Time low, Time high) { return low + toTime(uniform() * static_cast<double>(high - low)); }
    std::size_t below(std::size_t count) { return (*this)() % count; }

private:
    Key key_;
    std::uint64_t counter_;
};

/// Draws from one latency distribution.
class Sampler {
public:
    explicit Sampler(const Latency& latency)
        : latency_(latency), scale_(static_cast<double>(latency.low)),
          sigma_(latency.shape == Latency::Shape::LogNormal ? latency.sigma() : 0) {}

    bool isNone() const { return latency_.isNone(); }

    Time draw(Key key, Purpose purpose) const {
        return latency_.shape <= Latency::Shape::Fixed ? latency_.low : drawRandom(key, purpose);
    }

    /// The length of the draw that a random instant falls in, when draws follow one another. A long one is the
    /// likelier, in proportion to its length.
    Time drawInProgress(Key key, Purpose purpose) const;

private:
    LAB_STAGE Time drawRandom(Key key, Purpose purpose) const {
        Luck luck(key, purpose);
        if (latency_.shape == Latency::Shape::Exponential)
            return toTime(scale_ * luck.exponential());
        if (latency_.shape == Latency::Shape::LogNormal)
            return toTime(scale_ * std::exp(sigma_ * boost::random::normal_distribution<double>()(luck)));
        if (latency_.shape == Latency::Shape::Uniform)
            return luck.between(latency_.low, latency_.high);
        return latency_.measuredAt(luck.uniform());
    }

    Latency latency_;
    double scale_;
    double sigma_;
};

} // namespace lab
