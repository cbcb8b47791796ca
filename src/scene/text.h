#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace plume {

/// Converts UTF-8, UTF-16 or UTF-32, with or without a byte order mark, to UTF-8 with "\n" line ends. Returns
/// nothing for invalid UTF-16 or UTF-32. Invalid UTF-8 is passed through, since it does no harm in a comment.
std::optional<std::string> decode_text(std::string bytes);

/// Unicode normalization form C, so that names that look the same compare equal.
std::string normalize_nfc(const std::string& text);

/// False for a UTF-8 continuation byte.
inline bool is_utf8_lead_byte(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U;
}

/// User text for a one-line message: truncated, with control characters escaped.
std::string excerpt(std::string_view text, size_t max_bytes = 60);
/// An excerpt in double quotes.
std::string in_quotes(std::string_view text);

/// The name that `word` is most likely a typo of, if any is close enough.
std::optional<std::string_view> nearest_name(std::string_view word, std::span<const std::string_view> names);

/// `did you mean "x"?` if a name is near `word`, and else `otherwise`.
std::string suggest(std::string_view word, std::span<const std::string_view> names, std::string otherwise);

/// The shortest form that reads back exactly, with 1e6 for 1000000.
std::string number_text(double number);

}  // namespace plume
