#include "core/export/latency_summary.h"
#include "tests/fuzz/input.h"

#include <utility>

using namespace lab;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return readOrRefuse(data, size, [](std::string text) {
        const Measurement read = readLatencies([&] { return std::exchange(text, ""); }, {millisecond});
        if (read.question == Measurement::Question::None) {
            latencyJson(read);
            latencyLine(read);
        }
    });
}
