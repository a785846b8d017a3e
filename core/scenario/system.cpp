#include "core/scenario/system.h"

#include "core/scenario/settings.h"

#include <algorithm>

namespace lab {

double Traffic::requestRate() const {
    double arrivals = rate;
    if (every != never)
        arrivals = 1 / inSeconds(every);
    else if (users != unlimited)
        arrivals = static_cast<double>(users) / inSeconds(std::max<Time>(1, think.mean()));
    return arrivals * static_cast<double>(batch);
}

double Traffic::peakRequestRate() const {
    return std::max(requestRate(), rampTo == noNumber ? 0 : rampTo * static_cast<double>(batch));
}

const CallPolicy& System::policy(const Link& link) const {
    static const CallPolicy unprotected;
    const auto found = calls.find(link);
    return found == calls.end() ? unprotected : found->second;
}

const Route& System::route(const std::string& traffic, const std::string& service) const {
    const auto& routes = traffics.at(traffic).routes;
    const auto found = routes.find(service);
    return found == routes.end() ? services.at(service).calls : found->second;
}

const std::string& System::hostOf(const std::string& name) const {
    const auto service = services.find(name);
    return service == services.end() || service->second.partOf.empty() ? name : service->second.partOf;
}

std::vector<std::string> System::fallbacksOf(const Link& link) const {
    std::vector<std::string> chain;
    for (const std::string* next = &policy(link).fallbackTo; !next->empty();
         next = &policy({link.caller, *next}).fallbackTo) {
        const bool loops = *next == link.callee || std::ranges::count(chain, *next) > 0;
        chain.push_back(*next);
        if (loops)
            break;
    }
    return chain;
}

Time System::workTimeoutAt(const std::string& name) const {
    const Time own = services.at(name).workTimeout;
    return own == never ? host(name).workTimeout : own;
}

Service System::withHost(const std::string& name) const {
    const Service& own = services.at(name);
    if (own.partOf.empty())
        return own;
    System merged{.services = {{name, host(name)}}};
    for (const Setting& setting : settings())
        if (const Address address{&setting, name}; setting.has(Trait::OfPart))
            assign(merged, address, valueAt(*this, address));
    Service& part = merged.services.at(name);
    part.workTimeout = workTimeoutAt(name);
    return part;
}

CallPolicy System::withHosts(const Link& link) const {
    const Link hosts = hostsOf(link);
    if (hosts == link)
        return policy(link);
    System merged{.calls = {{link, policy(link)}}};
    for (const Setting& setting : settings())
        if (setting.has(Trait::BetweenHosts))
            assign(merged, {&setting, link.caller, link.callee},
                   valueAt(*this, {&setting, hosts.caller, hosts.callee}));
    return merged.policy(link);
}

} // namespace lab
