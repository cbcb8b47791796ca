#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plume {

/// What the JSON library lacks: it knows neither trailing commas nor where a value starts.
struct Tokens {
    /// The text with blanks for comments, trailing commas and no-break spaces. Every other byte keeps its offset.
    std::string strict;
    /// Each bracket, comma, colon, string and bare word, as a part of the text.
    std::vector<std::string_view> list;
};

/// Stops after `most` tokens.
Tokens tokenize(std::string_view text, size_t most);

/// What is wrong with a string or a bare word that is not JSON, and what would be right.
/// `wants_key` says that an object's key was due.
std::string explain_token(std::string_view token, bool wants_key);

}  // namespace plume
