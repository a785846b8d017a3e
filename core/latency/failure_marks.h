#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lab::latency {

/// Reads the columns that say how a request ended.
class FailureMarks {
public:
    /// Each cell is empty if the table has no such column.
    bool hasFailed(std::string_view success, std::string_view status, std::string_view error);
    /// Some of the marks that said neither, and were taken for successes.
    std::vector<std::string> unknown() const;

private:
    enum class Meaning : std::uint8_t { Success, Failure, Unknown };

    static Meaning meaningOfWords(std::string_view mark);
    bool saysFailure(std::string_view mark);

    std::map<std::string, Meaning, std::less<>> seen_;
};

} // namespace lab::latency
