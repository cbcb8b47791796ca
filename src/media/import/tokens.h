#pragma once

/// Scanning of the text mesh formats.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "core/parse_number.h"

namespace plume {

/// Removes the next token from `text` and returns it. Empty at the end. A backslash, which continues a line in an OBJ,
/// separates tokens as white space does.
inline std::string_view next_token(std::string_view& text) {
    const auto is_space = [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\\'; };
    const auto* const first = std::ranges::find_if_not(text, is_space);
    const auto* const last = std::find_if(first, text.end(), is_space);
    text = {last, text.end()};
    return {first, last};
}

/// Removes the next line from `text`, with its LF, CR or CRLF, and returns it without.
inline std::string_view next_line(std::string_view& text) {
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    return line;
}

/// As parse_number, but a plus sign is allowed.
template <class Number>
std::optional<Number> parse_token(std::string_view token) {
    if (token.starts_with('+')) token.remove_prefix(1);
    return parse_number<Number>(token);
}

/// Also accepts a decimal comma, which PLY and STL exporters write in some locales.
inline std::optional<double> parse_decimal(std::string_view token) {
    if (const std::optional<double> number = parse_token<double>(token)) return number;
    std::string with_point(token);
    std::ranges::replace(with_point, ',', '.');
    return parse_token<double>(with_point);
}

}  // namespace plume
