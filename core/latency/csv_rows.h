#pragma once

#include <csv.h>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace lab::latency {

/// libcsv, handing over whole rows with the number of the line on which each ends. Blank rows are skipped.
class CsvRows {
public:
    using Row = std::span<const std::string_view>;
    using OnRow = std::function<void(Row row, int line)>;

    CsvRows(char separator, OnRow onRow);
    CsvRows(const CsvRows&) = delete;
    CsvRows& operator=(const CsvRows&) = delete;
    ~CsvRows() { csv_free(&parser_); }

    void feed(std::string_view text);
    void finish();

private:
    static void takeField(void* text, std::size_t size, void* self);
    static void takeRowEnd(int terminator, void* self);
    void deliver();

    csv_parser parser_{};
    OnRow onRow_;
    std::vector<char> text_;
    std::size_t used_ = 0;
    std::vector<std::size_t> fieldEnds_;
    std::vector<std::size_t> rowEnds_;
    std::vector<std::string_view> row_;
    std::size_t bytesInRow_ = 0;
    int line_ = 1;
};

} // namespace lab::latency
