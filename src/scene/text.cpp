#include "scene/text.h"

#include <fmt/format.h>
#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

namespace plume {
namespace {

using namespace std::string_view_literals;

/// A scene starts with an ASCII character, so without a byte order mark its NUL bytes give the encoding (RFC 4627).
const char* wide_encoding(std::string_view bytes) {
    if (bytes.size() < 4) return nullptr;
    if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
    if (bytes.substr(2, 2) == "\0\0"sv) return "UTF-32LE";
    if (bytes.starts_with("\xfe\xff") || bytes[0] == '\0') return "UTF-16BE";
    if (bytes.starts_with("\xff\xfe") || bytes[1] == '\0') return "UTF-16LE";
    return nullptr;
}

std::optional<std::string> to_utf8(std::string& bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<intptr_t>(converter) == -1) return {};
    std::string text(2 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    size_t unread = bytes.size();
    size_t room = text.size();
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread != 0) return {};
    text.resize(text.size() - room);
    return text;
}

std::string with_plain_line_ends(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    char previous = 0;
    for (const char byte : text) {
        if (byte != '\n' || previous != '\r') plain += byte == '\r' ? '\n' : byte;
        previous = byte;
    }
    return plain;
}

/// The optimal string alignment distance: insertions, deletions, substitutions and adjacent transpositions.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
    for (size_t i = 0; i <= a.size(); ++i) {
        for (size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replaced});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.size()][b.size()];
}

/// Such as "life" and "lifetime", or "pos" and "position".
bool one_begins_the_other(std::string_view a, std::string_view b) {
    return std::min(a.size(), b.size()) >= 3 && (a.starts_with(b) || b.starts_with(a));
}

}  // namespace

std::optional<std::string> decode_text(std::string bytes) {
    const char* encoding = wide_encoding(bytes);
    const std::optional<std::string> text = encoding != nullptr ? to_utf8(bytes, encoding) : std::move(bytes);
    if (!text) return {};
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    std::string_view rest = *text;
    while (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
    return with_plain_line_ends(rest);
}

std::string excerpt(std::string_view text, size_t most_bytes) {
    size_t end = std::min(text.size(), most_bytes);
    while (end > 0 && end < text.size() && !starts_character(text[end])) --end;
    std::string shown;
    for (const char byte : text.substr(0, end)) {
        const auto code = static_cast<unsigned char>(byte);
        shown += code < 0x20 || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, byte);
    }
    return end < text.size() ? shown + "..." : shown;
}

std::string in_quotes(std::string_view text) {
    return fmt::format("\"{}\"", excerpt(text));
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string composed(const std::string& text) {
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                     &bytes, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
    return size > 0 ? std::string(bytes, bytes + size) : text;
}

std::string upper_case(std::string_view text) {
    std::string upper(text);
    for (char& letter : upper) letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    return upper;
}

std::string alternatives(std::span<const std::string_view> names) {
    if (names.size() < 2) return fmt::format("{}", fmt::join(names, ""));
    return fmt::format("{} or {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

std::optional<std::string_view> nearest_name(std::string_view word, std::span<const std::string_view> names) {
    constexpr size_t compared_bytes = 64;
    const std::string typed = lower_case(word.substr(0, compared_bytes));
    std::optional<std::string_view> nearest;
    size_t least = SIZE_MAX;
    for (const std::string_view name : names) {
        const std::string known = lower_case(name.substr(0, compared_bytes));
        const size_t distance = edit_distance(typed, known);
        const bool is_near = 3 * distance <= std::max(typed.size(), known.size()) || one_begins_the_other(typed, known);
        if (is_near && distance < least) {
            least = distance;
            nearest = name;
        }
    }
    return nearest;
}

std::string suggest(std::string_view word, std::span<const std::string_view> names, std::string otherwise) {
    const std::optional<std::string_view> nearest = nearest_name(word, names);
    return nearest ? fmt::format("did you mean {}?", in_quotes(*nearest)) : std::move(otherwise);
}

std::string number_text(double number) {
    const std::string brief = fmt::format("{:g}", number);
    double read_back = 0;
    std::from_chars(brief.data(), brief.data() + brief.size(), read_back);
    const size_t e = brief.find('e');
    if (e == std::string::npos || read_back != number) return fmt::format("{}", number);
    return fmt::format("{}e{}", brief.substr(0, e), std::stoi(brief.substr(e + 1)));
}

}  // namespace plume
