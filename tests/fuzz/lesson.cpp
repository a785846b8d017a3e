#include "core/lessons/lesson.h"
#include "tests/fuzz/input.h"

using namespace lab;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto anyBuiltIn = [](const std::string&) {
        return R"(format = 1
duration = "1s"
service.api.calls = ["db"]
service.db = {}
traffic.users = { to = "api", rate = 5 })";
    };
    return readOrRefuse(data, size, [&](const std::string& text) { readLesson(text, anyBuiltIn); });
}
