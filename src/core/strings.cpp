#include "core/strings.h"

namespace plume {
namespace {

std::string shift_letters(std::string_view text, char from, char to) {
    std::string shifted(text);
    for (char& c : shifted) {
        if (c >= from && c < from + 26) c = static_cast<char>(c - from + to);
    }
    return shifted;
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
    while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    return text;
}

std::string lower_case(std::string_view text) {
    return shift_letters(text, 'A', 'a');
}

std::string upper_case(std::string_view text) {
    return shift_letters(text, 'a', 'A');
}

std::string replace_all(std::string text, std::string_view pattern, std::string_view replacement) {
    for (size_t at = text.find(pattern); at != std::string::npos; at = text.find(pattern, at + replacement.size())) {
        text.replace(at, pattern.size(), replacement);
    }
    return text;
}

std::string counted(int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace plume
