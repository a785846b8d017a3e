#pragma once

#include "core/scenario/input_error.h"

#include <cstdint>
#include <string>

namespace lab {

/// A reader may refuse its input with an InputError. Anything else that it throws is a fault, and ends the fuzzer.
template <class Read>
int readOrRefuse(const std::uint8_t* data, std::size_t size, const Read& read) {
    try {
        read(std::string(data, data + size));
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}

} // namespace lab
