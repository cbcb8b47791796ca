#pragma once

/// The JSON parser: a tree of values with source locations, for error messages and for edits that keep the layout.

#include <optional>

#include "scene/json/diagnostic_report.h"

namespace plume {

/// A JSON value and where it was written. An object keeps its members in order, including duplicate keys.
struct JsonNode {
    enum class Kind { null, boolean, number, string, array, object };

    Kind kind = Kind::null;
    bool boolean = false;
    double number = 0;
    std::string text;
    std::vector<JsonNode> children;
    SourceLocation location;

    std::string key;  ///< Set if it is a member of an object.
    SourceLocation key_location;
    size_t end_offset = 0;  ///< One past its last byte. 0 if it was not parsed from text.

    /// The first member with that key, or null.
    const JsonNode* find(std::string_view name) const;
    JsonNode* find(std::string_view name);
    /// A short form for messages: `true`, `2.7`, `"smok"`, `a list of 2 items`.
    std::string summary() const;
};

/// Parses JSON with comments and trailing commas. Reports the first syntax error and returns nothing.
/// `origin` has the command-line flag or the used file that the text came from, which is stored in every location.
std::optional<JsonNode> parse_json(std::string_view text, DiagnosticReport& report, SourceLocation origin = {});

/// The same, but text that is not JSON becomes a string value.
JsonNode parse_json_or_string(std::string_view text, std::string_view flag = {});

}  // namespace plume
