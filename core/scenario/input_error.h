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
    InputError(Place place, const std::string& cause)
        : std::runtime_error(compose(place, cause)), place_(std::move(place)), cause_(brief(cause, 600)) {}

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
            text += brief(place.key, 500) + ": ";
        return text + brief(cause, 600);
    }

    /// A message may quote the input, which can be megabytes long. Its two ends say what is wrong.
    static std::string brief(const std::string& text, std::size_t most) {
        if (text.size() <= most)
            return text;
        const auto startOfLetter = [&](std::size_t at) {
            while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U)
                --at;
            return at;
        };
        return text.substr(0, startOfLetter(most / 3)) + " … " + text.substr(startOfLetter(text.size() - most / 3));
    }

    Place place_;
    std::string cause_;
};

} // namespace lab
