#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plume {

/// The result of a pass before nlohmann/json, which neither accepts trailing commas nor reports where values start.
struct Tokens {
    /// The text with comments, trailing commas and no-break spaces blanked out. Every other byte keeps its offset.
    std::string strict_json;
    /// Each bracket, comma, colon, string and bare word, as a view into the original text.
    std::vector<std::string_view> list;
};

/// Stops after `max_count` tokens.
Tokens tokenize(std::string_view text, size_t max_count);

/// The error message for a string or a bare word that is not valid JSON, with how to fix it.
/// `expects_key` is true where an object's key should be.
std::string explain_bad_token(std::string_view token, bool expects_key);

}  // namespace plume
