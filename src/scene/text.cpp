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

#include "core/strings.h"

namespace plume {
namespace {

using namespace std::string_view_literals;

/// A scene starts with an ASCII character, so without a byte order mark its NUL bytes give the encoding (RFC 4627).
const char* detect_wide_encoding(std::string_view bytes) {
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
    size_t input_left = bytes.size();
    size_t output_left = text.size();
    iconv(converter, &from, &input_left, &to, &output_left);
    iconv_close(converter);
    if (input_left != 0) return {};
    text.resize(text.size() - output_left);
    return text;
}

std::string normalize_newlines(std::string_view text) {
    std::string normalized;
    normalized.reserve(text.size());
    char previous = 0;
    for (const char byte : text) {
        if (byte != '\n' || previous != '\r') normalized += byte == '\r' ? '\n' : byte;
        previous = byte;
    }
    return normalized;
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
            const size_t substitution = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, substitution});
            const bool is_transposition = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (is_transposition) cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.size()][b.size()];
}

/// Such as "life" and "lifetime", or "pos" and "position".
bool either_is_prefix(std::string_view a, std::string_view b) {
    return std::min(a.size(), b.size()) >= 3 && (a.starts_with(b) || b.starts_with(a));
}

}  // namespace

std::optional<std::string> decode_text(std::string bytes) {
    const char* encoding = detect_wide_encoding(bytes);
    const std::optional<std::string> text = encoding != nullptr ? to_utf8(bytes, encoding) : std::move(bytes);
    if (!text) return {};
    return normalize_newlines(without_byte_order_mark(*text));
}

std::string excerpt(std::string_view text, size_t max_bytes) {
    size_t end = std::min(text.size(), max_bytes);
    while (end > 0 && end < text.size() && !is_utf8_lead_byte(text[end])) --end;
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

std::string normalize_nfc(const std::string& text) {
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                     &bytes, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
    return size > 0 ? std::string(bytes, bytes + size) : text;
}

std::optional<std::string_view> nearest_name(std::string_view word, std::span<const std::string_view> names) {
    constexpr size_t compared_bytes = 64;
    const std::string typed = lower_case(word.substr(0, compared_bytes));
    std::optional<std::string_view> nearest;
    size_t min_distance = SIZE_MAX;
    for (const std::string_view name : names) {
        const std::string known = lower_case(name.substr(0, compared_bytes));
        const size_t distance = edit_distance(typed, known);
        const bool is_near = 3 * distance <= std::max(typed.size(), known.size()) || either_is_prefix(typed, known);
        if (is_near && distance < min_distance) {
            min_distance = distance;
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
    const std::string compact = fmt::format("{:g}", number);
    double read_back = 0;
    std::from_chars(compact.data(), compact.data() + compact.size(), read_back);
    const size_t e = compact.find('e');
    if (e == std::string::npos || read_back != number) return fmt::format("{}", number);
    return fmt::format("{}e{}", compact.substr(0, e), std::stoi(compact.substr(e + 1)));
}

}  // namespace plume
