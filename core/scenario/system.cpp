#include "core/scenario/system.h"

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

} // namespace lab
