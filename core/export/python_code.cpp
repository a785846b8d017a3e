#include "core/export/python_code.h"

#include "core/analysis/effect.h"
#include "core/analysis/worst_case.h"
#include "core/export/python_runtime.h"
#include "core/scenario/path.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab {
namespace {

std::string seconds(Time time) {
    return time == never ? "None" : fmt::format("{}", inSeconds(time));
}

/// Any other setting is listed as left out, so that a new one cannot be dropped in silence.
bool isInCode(const Address& address) {
    return address.isAnyOf({&Service::calls, &Service::budget, &Service::reserve, &CallPolicy::connectTimeout,
                            &CallPolicy::readTimeout, &CallPolicy::totalTimeout, &CallPolicy::deferred,
                            &CallPolicy::retries, &CallPolicy::backoff, &CallPolicy::backoffCap, &CallPolicy::jitter,
                            &CallPolicy::idempotencyKey, &CallPolicy::fallback});
}

class Generator {
public:
    Generator(const ScenarioFile& file, const std::string& traffic)
        : file_(file), system_(file.scenario.finalAfter()), traffic_(traffic), caller_(system_.traffics.at(traffic).to),
          service_(system_.host(caller_)), route_(system_.route(traffic, caller_)),
          deadline_(service_.budget == Budget::Ignore ? never : deadlineSent(system_, traffic)),
          enforced_(service_.budget == Budget::Enforce && deadline_ != never) {}

    std::string generate() const {
        // Names reach the code only as string literals, which TOML and Python escape alike.
        // They start on the third line, since Python would take "Geocoding: maps" above it for the file's encoding.
        std::string code = fmt::format("# Written by Timeout Lab.\n#\n# {}: {} as {} handles it.\n",
                                       quotedText(file_.title), quotedText(traffic_), quotedText(caller_));
        code += limitations();
        code += enforced_ ? python::asyncImports : python::requestsImports;
        code += fmt::format("\nDEADLINE: float | None = {}  # seconds for the whole request\nRESERVE: float = {}  # "
                            "kept back from its calls\n",
                            seconds(deadline_), seconds(service_.reserve));
        code += python::dependencyClass;
        code += "\n\nDEPENDENCIES: dict[str, Dependency] = {\n";
        std::vector<std::string> callees = calleesOf(route_);
        for (auto callee = callees.begin(); callee != callees.end(); ++callee)
            if (std::find(callees.begin(), callee, *callee) == callee)
                code += fmt::format("    {}: Dependency({}),\n", quotedText(*callee), arguments(*callee));
        code += "}\n";
        code += enforced_ ? python::asyncHelpers : python::requestsHelpers;
        return code + handler();
    }

private:
    std::string arguments(const std::string& callee) const {
        const CallPolicy& policy = system_.policy({caller_, callee});
        const std::string host = keyText({callee}) == callee ? callee : "localhost";
        std::vector<std::string> parts{quotedText("http://" + host + "/"), "connect=" + seconds(policy.connectTimeout),
                                       "read=" + seconds(enforced_ ? policy.readTimeout : policy.limit())};
        const auto addIf = [&](bool wanted, const std::string& part) {
            if (wanted)
                parts.push_back(part);
        };
        const Address jitter = addressOf({caller_, callee}, &CallPolicy::jitter);
        addIf(enforced_ && policy.totalTimeout != never, "total=" + seconds(policy.totalTimeout));
        addIf(system_.services.at(callee).writes, "method=\"POST\"");
        addIf(policy.retries > 0,
              fmt::format("retries={}, backoff={}, jitter={}", policy.retries, seconds(policy.backoff),
                          tomlText(*jitter.setting, valueAt(system_, jitter))));
        addIf(policy.retries > 0 && policy.backoffCap != never, "backoff_cap=" + seconds(policy.backoffCap));
        addIf(policy.idempotencyKey, "keyed=True");
        addIf(!policy.fallback.isNone(), "optional=True");
        return joined(parts, ", ");
    }

    template <class Note>
    void noteLeftOut(const Link& link, const Note& note) const {
        if (!enforced_)
            note(addressOf(link, &CallPolicy::totalTimeout),
                 "requests has no total timeout, so it only caps the read timeout");
        for (const Setting& setting : settings())
            if (const Address call = callAddress(system_, link, setting);
                setting.section() == Section::Call && !isInCode(call))
                note(call, setting.isWorld() ? "this code always makes the call; add the condition that your own has"
                                             : "left out here; set it in the client or a resilience library");
        for (const std::string& fallback : system_.fallbacksOf(link))
            for (const Setting& setting : settings())
                if (setting.section() == Section::Call && !setting.isWorld())
                    note(callAddress(system_, {caller_, fallback}, setting),
                         "for the call to the fallback service, which is left out");
        note(addressOf(link, &CallPolicy::deferred), "sent from memory here; a durable queue would survive a crash");
    }

    std::string limitations() const {
        std::vector<std::string> lines;
        const auto note = [&](const Address& address, std::string_view advice) {
            const Value value = valueAt(system_, address);
            if (value != defaultOf(*address.setting) && !address.has(Trait::ChangesNoRun))
                if (std::string line =
                        fmt::format("{} = {}: {}", pathText(address), describeValue(*address.setting, value), advice);
                    std::ranges::count(lines, line) == 0)
                    lines.push_back(std::move(line));
        };
        for (const Setting& setting : settings())
            if (const Address own{&setting, setting.has(Trait::OfPart) ? caller_ : system_.hostOf(caller_)};
                setting.section() == Section::Service && !setting.isWorld() && !isInCode(own))
                note(own, "set this in the server that runs the code");
        if (system_.hostOf(caller_) != caller_)
            note(addressOf(&Service::workTimeout, system_.hostOf(caller_)),
                 "set this in the server that runs the code");
        if (deadline_ == never)
            note(addressOf(&Traffic::deadline, traffic_), "the client's own; this service ignores it");
        for (const Setting& setting : settings())
            if (setting.section() == Section::Call)
                note(callAddress(system_, {traffic_, caller_}, setting),
                     "the client's own; set this where the service is called");
        for (const std::string& callee : calleesOf(route_))
            noteLeftOut({caller_, callee}, note);
        if (deadline_ != never && !enforced_)
            lines.emplace_back(
                "The budget clips each read timeout. A slow handshake or a trickled reply still overshoots it.");
        return lines.empty() ? "" : "#\n# What this code cannot express:\n# - " + joined(lines, "\n# - ") + "\n";
    }

    std::string functionName() const {
        const bool plain = std::ranges::all_of(
            traffic_, [](char letter) { return (letter >= 'a' && letter <= 'z') || letter == '_'; });
        return "handle_" + (plain ? traffic_ : "request");
    }

    std::string handler() const {
        std::string body;
        for (const auto& step : route_) {
            std::vector<std::string> awaited;
            for (const std::string& callee : step) {
                if (system_.policy({caller_, callee}).deferred)
                    body += fmt::format("    defer({}, key)\n", quotedText(callee));
                else
                    awaited.push_back(quotedText(callee));
            }
            if (awaited.size() == 1)
                body +=
                    fmt::format("    replies[{0}] = {1}call({0}, key, limit)\n", awaited[0], enforced_ ? "await " : "");
            else if (!awaited.empty())
                body += fmt::format("    replies |= {}call_together([{}], key, limit)\n", enforced_ ? "await " : "",
                                    joined(awaited, ", "));
        }
        return fmt::format(R"(

{}def {}(started: float | None = None) -> dict[str, Reply]:
    """Makes the calls in order. `started` is when the request arrived, by time.monotonic()."""
    started = time.monotonic() if started is None else started
    limit = None if DEADLINE is None else started + DEADLINE - RESERVE
    key = str(uuid.uuid4())
    replies: dict[str, Reply] = {{}}
{}    return replies
)",
                           enforced_ ? "async " : "", functionName(), body);
    }

    const ScenarioFile& file_;
    System system_;
    const std::string& traffic_;
    const std::string& caller_;
    const Service& service_;
    const Route& route_;
    Time deadline_;
    bool enforced_;
};

} // namespace

std::string mostProtectedTraffic(const System& system) {
    const auto atStake = [&](const auto& entry) {
        const auto& [name, traffic] = entry;
        const bool hit = std::ranges::any_of(system.incidents, [&](const auto& incident) {
            return needs(system, entry.first, incident.second.service);
        });
        return std::tuple(traffic.deadline != never, calleesOf(system.route(name, traffic.to)).size(), hit);
    };
    return std::ranges::max_element(system.traffics, {}, atStake)->first;
}

std::string pythonCode(const ScenarioFile& file, const std::string& traffic) {
    requireOwner(file.scenario.system, addressOf(&Traffic::to, traffic));
    return Generator(file, traffic).generate();
}

} // namespace lab
