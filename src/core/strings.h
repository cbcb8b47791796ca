#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace plume {

/// In UTF-8.
inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Drops every leading mark: a second editor may have put another before the first.
std::string_view without_byte_order_mark(std::string_view text);

/// ASCII only, so the locale has no effect.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// Returns `text` with every occurrence of `pattern` replaced.
std::string replace_all(std::string text, std::string_view pattern, std::string_view replacement);

/// "1 frame", "12 frames".
std::string counted(int64_t count, std::string_view noun);

/// "a, b and c" or "a, b or c", by the conjunction.
template <class Items>
std::string prose_list(const Items& items, std::string_view conjunction) {
    if (std::size(items) < 2) return fmt::format("{}", fmt::join(items, ""));
    const auto last = std::prev(std::end(items));
    return fmt::format("{} {} {}", fmt::join(std::begin(items), last, ", "), conjunction, *last);
}

}  // namespace plume
