#pragma once

#include "core/advice/rules.h"

namespace lab::advice {

/// Symptoms of one rule that are told, and mended, together. The worst is first.
struct Complaint {
    const Rule* rule;
    std::vector<const Symptom*> symptoms;
};

/// A fix, or else the reason that there is none.
struct Prescription {
    std::optional<Fix> fix{};
    std::string whyNoFix{};
};

/// Tries a complaint's remedies in turn, until one cures it and does no harm.
///
/// Following fixes always ends. Count each rule's problems, and then each rule's notes, in the order of the table: a
/// fix lowers one count and raises none before it. The two exceptions end by themselves. One halves what a healthy day
/// loses, which no fix can raise. The other mends a fault that is only a note, raises no count, and only tightens.
class FixSearch {
public:
    FixSearch(Evidence& evidence, Complaint complaint, std::function<bool(const Remedy&)> isAllowed = {});

    /// Goes on until its trials have made this many more attempts, and returns how many they made.
    double goOn(double work);
    bool isOver() const { return cure_ || (remedies_ && next_ == remedies_->size()); }
    bool metObjection() const { return !objection_.empty(); }
    Prescription result() const;

private:
    void tryOut(Evidence& changed, const Remedy& remedy);

    Evidence& evidence_;
    Complaint complaint_;
    std::function<bool(const Remedy&)> isAllowed_;
    std::optional<Remedies> remedies_;
    std::size_t next_ = 0;
    std::optional<Fix> cure_;
    std::optional<Fix> partial_;
    std::string objection_; ///< To the first remedy that cured it.
};

/// The whole search at once, within this much work.
Prescription prescribe(Evidence& evidence, const Complaint& complaint, double work,
                       const std::function<bool(const Remedy&)>& isAllowed = {});

} // namespace lab::advice
