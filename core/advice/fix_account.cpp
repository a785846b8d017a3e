#include "core/advice/fix_account.h"

#include "core/advice/weighing.h"
#include "core/scenario/text.h"

#include <fmt/format.h>
#include <ranges>

namespace lab::advice {
namespace {

/// A timeout fails calls that a slow service would have answered, and a retry budget fails some that a retry would
/// have saved. Adds the two largest such costs, and returns the end of a sentence that says what was tried.
std::string addCostsUnderOtherFaults(Evidence& old, Evidence& changed, const Remedy& remedy,
                                     const std::vector<Trial>& told, std::vector<std::string>& costs) {
    constexpr std::size_t mostServices = 12;
    std::set<std::string> touched = servicesOf(remedy, old);
    for (const Trial& trial : told)
        touched.insert(trial.service);
    std::vector<std::string> services;
    std::vector<Trial> trials;
    for (const std::string& service : old.trials.plan().services)
        if (touched.contains(service) && services.size() < mostServices) {
            services.push_back(service);
            trials.insert(trials.end(), {{Trial::Kind::Slow, service}, {Trial::Kind::Errors, service}});
        }
    Trials::prepare({&old.trials, &changed.trials}, trials);
    std::multimap<double, std::string, std::greater<>> largest;
    for (const Trial& trial : trials) {
        const TrialRun* before = std::ranges::count(told, trial) == 0 ? old.trials.find(trial) : nullptr;
        const TrialRun* after = before ? changed.trials.find(trial) : nullptr;
        if (!after)
            continue;
        double loss = 0;
        for (std::size_t traffic = 0; traffic < after->traffics.size(); ++traffic)
            loss =
                std::max(loss, static_cast<double>(before->traffics[traffic].count(Outcome::Served) -
                                                   after->traffics[traffic].count(Outcome::Served)) /
                                   static_cast<double>(std::max<std::int64_t>(1, before->traffics[traffic].offered())));
        if (const Differences differences = differencesIn(*before, *after, old.graph);
            loss >= 0.005 && !differences.costs.empty())
            largest.emplace(loss, capitalised(after->when) + ": " + joined(differences.costs, ", ") + ".");
    }
    for (const auto& [loss, words] : largest | std::views::take(2))
        costs.push_back(words);
    if (largest.size() > 2)
        costs.push_back(fmt::format("{} more of these trials had a smaller cost.", largest.size() - 2));
    return services.empty() ? ""
                            : fmt::format(", or with {} slow or failing",
                                          services.size() > 2 ? "any of these services" : listed(services, "or"));
}

} // namespace

std::set<std::string> servicesOf(const Remedy& remedy, const Evidence& evidence) {
    std::set<std::string> services;
    for (const auto& [address, value] : remedy)
        services.insert(address.setting->section() == Section::Call ? address.other
                        : evidence.isService(address.name)          ? address.name
                                                                    : evidence.system.traffics.at(address.name).to);
    return services;
}

Fix accountOf(const Remedy& remedy, Evidence& old, Evidence& changed, const std::optional<Quote>& quote) {
    std::vector<Trial> trials{{Trial::Kind::Incident}, {Trial::Kind::Healthy}};
    if (old.system.incidents.empty())
        trials.erase(trials.begin());
    if (quote) {
        std::erase(trials, quote->run().trial);
        trials.insert(trials.begin(), quote->run().trial);
    }
    std::vector<std::string> gains;
    std::vector<std::string> costs;
    for (const Trial& trial : trials) {
        const TrialRun* before = old.trials.find(trial);
        const TrialRun* after = before ? changed.trials.find(trial) : nullptr;
        if (!after)
            continue;
        const Differences differences = differencesIn(
            *before, *after, old.graph, quote && trial == trials[0] ? quote->figures() : std::vector<QuotedFigure>());
        const std::string when = capitalised(after->when) + ": ";
        if (!differences.gains.empty())
            gains.push_back(when + joined(differences.gains, ", ") + ".");
        if (!differences.costs.empty())
            costs.push_back(when + joined(differences.costs, ", ") + ".");
    }
    const std::string alsoTried = addCostsUnderOtherFaults(old, changed, remedy, trials, costs);
    if (gains.empty())
        gains.emplace_back("It removes the risk, though these trials serve no more requests.");
    return {remedy, "Set " + describeRemedy(old, remedy, 20), joined(gains, " "),
            costs.empty() ? fmt::format("None on a healthy day{}{}.",
                                        old.incident() ? ", in the scenario's own incident" : "", alsoTried)
                          : joined(costs, " ")};
}

} // namespace lab::advice
