#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace plume {

/// Empty unless all of `text` is one number. Independent of the locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number number{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number);
    return result.ec == std::errc() && result.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace plume
