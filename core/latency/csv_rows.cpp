#include "core/latency/csv_rows.h"

#include "core/scenario/input_error.h"

#include <algorithm>

namespace lab::latency {
namespace {

constexpr std::size_t longestRow = 1'000'000;
constexpr std::size_t longestPiece = 65'536;

} // namespace

CsvRows::CsvRows(char separator, OnRow onRow) : onRow_(std::move(onRow)), text_(longestPiece) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
}

// Rows are handed over between calls to libcsv, so that no exception has to pass through C.
void CsvRows::feed(std::string_view text) {
    while (!text.empty()) {
        const std::string_view piece =
            text.substr(0, std::min(text.substr(0, longestPiece).find('\n'), longestPiece - 1) + 1);
        bytesInRow_ += piece.size();
        if (bytesInRow_ > longestRow)
            throw InputError({.line = line_}, "a row is past the limit of 1 MB; is a quote left open?");
        csv_parse(&parser_, piece.data(), piece.size(), takeField, takeRowEnd, this);
        deliver();
        line_ += piece.back() == '\n' ? 1 : 0;
        text.remove_prefix(piece.size());
    }
}

void CsvRows::finish() {
    csv_fini(&parser_, takeField, takeRowEnd, this);
    deliver();
}

void CsvRows::takeField(void* text, std::size_t size, void* self) {
    auto& rows = *static_cast<CsvRows*>(self);
    if (rows.used_ + size > rows.text_.size())
        rows.text_.resize(rows.used_ + size);
    std::copy_n(static_cast<const char*>(text), size, rows.text_.data() + rows.used_);
    rows.fieldEnds_.push_back(rows.used_ += size);
}

void CsvRows::takeRowEnd(int /*terminator*/, void* self) {
    auto& rows = *static_cast<CsvRows*>(self);
    rows.rowEnds_.push_back(rows.fieldEnds_.size());
}

void CsvRows::deliver() {
    if (rowEnds_.empty())
        return;
    std::size_t field = 0;
    std::size_t start = 0;
    for (const std::size_t rowEnd : rowEnds_) {
        const std::size_t rowStart = start;
        row_.clear();
        for (; field < rowEnd; start = fieldEnds_[field++])
            row_.emplace_back(text_.data() + start, fieldEnds_[field] - start);
        if (start > rowStart)
            onRow_(row_, line_);
    }
    // The first fields of the next row may be here already.
    std::shift_left(text_.begin(), text_.begin() + static_cast<std::ptrdiff_t>(used_),
                    static_cast<std::ptrdiff_t>(start));
    used_ -= start;
    fieldEnds_.erase(fieldEnds_.begin(), fieldEnds_.begin() + static_cast<std::ptrdiff_t>(field));
    for (std::size_t& end : fieldEnds_)
        end -= start;
    rowEnds_.clear();
    bytesInRow_ = 0;
}

} // namespace lab::latency
