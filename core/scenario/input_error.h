#pragma once

#include <stdexcept>
#include <string>

namespace lab {

/// Something the user gave us cannot be used. Each layer adds the part of the place that it knows.
class InputError : public std::runtime_error {
public:
    struct Place {
        std::string file{};
        int line = 0;
        std::string key{};
    };

    explicit InputError(const std::string& cause) : InputError(Place{}, cause) {}
    InputError(Place place, std::string cause)
        : std::runtime_error(compose(place, cause)), place_(std::move(place)), cause_(std::move(cause)) {}

    const Place& place() const { return place_; }
    const std::string& cause() const { return cause_; }
    InputError inFile(const std::string& file) const { return {{file, place_.line, place_.key}, cause_}; }

private:
    static std::string compose(const Place& place, const std::string& cause) {
        std::string text = place.file;
        if (place.line > 0)
            text += (text.empty() ? "line " : ":") + std::to_string(place.line);
        if (!text.empty())
            text += ": ";
        if (!place.key.empty())
            text += place.key + ": ";
        return text + cause;
    }

    Place place_;
    std::string cause_;
};

} // namespace lab
