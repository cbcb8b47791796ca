#include "scene/json/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/strings.h"
#include "scene/text.h"

namespace plume {
namespace {

constexpr std::string_view punctuation = "{}[],:";
constexpr size_t not_found = std::string_view::npos;

/// The length of the whitespace character or comment that `text` starts with, or 0.
size_t blank_length(std::string_view text) {
    // Text pasted from web pages and word processors often has no-break and zero-width spaces.
    constexpr std::array<std::string_view, 7> spaces{" ", "\t", "\n", "\r", "\u00a0", "\u200b", "\ufeff"};
    for (const std::string_view space : spaces) {
        if (text.starts_with(space)) return space.size();
    }
    if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
    if (!text.starts_with("/*")) return 0;
    const size_t close = text.find("*/", 2);
    return close == not_found ? 0 : close + 2;
}

size_t string_length(std::string_view text) {
    for (size_t offset = 1; offset < text.size(); ++offset) {
        if (text[offset] == '"') return offset + 1;
        if (text[offset] == '\n') return offset;
        if (text[offset] == '\\') ++offset;
    }
    return text.size();
}

size_t token_length(std::string_view text) {
    if (text[0] == '"') return string_length(text);
    if (text.starts_with("/*")) return text.size();  // An unclosed comment; closed ones were skipped.
    if (punctuation.find(text[0]) != not_found) return 1;
    size_t length = 1;
    while (length < text.size() && text[length] != '"' && punctuation.find(text[length]) == not_found &&
           !text.substr(length).starts_with("/*") && blank_length(text.substr(length)) == 0) {
        ++length;
    }
    return length;
}

bool ends_in_trailing_comma(const std::vector<std::string_view>& list) {
    constexpr std::string_view value_expected_after = "{[,:";
    return list.size() >= 2 && list.back() == "," && value_expected_after.find(list[list.size() - 2][0]) == not_found;
}

std::string explain_bad_string(std::string_view token) {
    if (token.size() < 2 || token.back() != '"') return "this string is not closed; end it with \" on the same line";
    if (token.find('\\') != not_found)
        return R"(this string has a bad escape; write a backslash as \\, or use / in a path)";
    if (std::ranges::any_of(token, [](unsigned char byte) { return byte < 0x20; })) {
        return R"(this string holds a tab or another control character; write a tab as \t)";
    }
    return "this string is not UTF-8; save the file as UTF-8";
}

}  // namespace

Tokens tokenize(std::string_view text, size_t max_count) {
    Tokens tokens{std::string(text), {}};
    for (size_t offset = 0; offset < text.size() && tokens.list.size() < max_count;) {
        const std::string_view rest = text.substr(offset);
        if (const size_t length = blank_length(rest)) {
            tokens.strict_json.replace(offset, length, length, ' ');
            offset += length;
            continue;
        }
        if ((rest[0] == ']' || rest[0] == '}') && ends_in_trailing_comma(tokens.list)) {
            tokens.strict_json[static_cast<size_t>(tokens.list.back().data() - text.data())] = ' ';
            tokens.list.pop_back();
        }
        tokens.list.push_back(rest.substr(0, token_length(rest)));
        offset += tokens.list.back().size();
    }
    return tokens;
}

std::string explain_bad_token(std::string_view token, bool expects_key) {
    const std::string lower = lower_case(token);
    if (token.starts_with('"')) return explain_bad_string(token);
    if (token.starts_with("/*")) return "this comment is not closed; end it with */";
    if (token.starts_with("```")) return "found a Markdown fence; remove the lines that start with ```";
    if (token.starts_with('#')) return R"(a comment starts with //, and a colour goes in quotes: "#ffaa00")";
    for (const std::string_view quote : {"'", "`", "“", "”", "„", "‘", "’"}) {
        if (token.starts_with(quote)) return fmt::format("found {}; strings take straight double quotes (\")", quote);
    }
    if (expects_key) return fmt::format("found {}; a key goes in double quotes", excerpt(token));
    if (lower == "true" || lower == "false" || lower == "null") return fmt::format("found {}; write {}", token, lower);
    if (lower == "nan" || lower == "infinity" || token.find_first_of("+-.0123456789") == 0 || token.starts_with("−")) {
        return fmt::format("found {}; write a number as 12, -0.5 or 1e6, with no unit", excerpt(token));
    }
    return fmt::format("found {}; text goes in double quotes", excerpt(token));
}

}  // namespace plume
