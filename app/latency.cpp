#include "app/verbs.h"
#include "core/export/latency_summary.h"

namespace lab::app {

Exit latency(const Arguments& arguments) {
    LatencyChoices choices{parseUnit(arguments.unit), arguments.column, arguments.label};
    if (!arguments.unit.empty() && !choices.unit)
        throw InputError({.key = "--unit"}, "it is one of ns, us, ms, s or min");
    if (!arguments.decimal.empty())
        choices.decimalMark = arguments.decimal == "comma" ? ',' : '.';
    const std::string& path = arguments.files.at(0);
    const Measurement measurement = readLatencyFile(toQt(path), choices);
    if (measurement.question != Measurement::Question::None) {
        constexpr std::array options{"", "--column NAME", "--label NAME", "--unit us, ms or s",
                                     "--decimal comma or point"};
        throw InputError({.file = path}, measurement.questionText + "; say which with " +
                                             options.at(static_cast<std::size_t>(measurement.question)));
    }
    deliver(arguments, formatOf(arguments, "text") == "json"
                           ? latencyJson(measurement)
                           : latencySummary(measurement) + "\n" + latencyLine(measurement));
    return Exit::Done;
}

} // namespace lab::app
