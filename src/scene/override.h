#pragma once

#include <functional>
#include <string>

namespace plume {

struct JsonNode;
class DiagnosticReport;

/// A change to a scene from the command line. It is applied to the JSON tree before that is read, and so is
/// validated like the rest of the file.
struct Override {
    std::string flag;   ///< As typed, for messages.
    std::string path;   ///< Such as `emitters.smoke.rate`. A list item is found by name or index.
    std::string value;  ///< JSON. Anything else is taken as a string.

    /// Parses the `PATH=JSON` of `--set`. Throws InputError if there is no `=`.
    static Override from_assignment(const std::string& assignment);
};

/// `change` must outlive `root`, whose locations point into it. `expanded_json` returns the scene's JSON with all
/// defaults filled in; it is needed when the path enters a list that the scene omits.
void apply_override(const Override& change, JsonNode& root, const std::function<std::string()>& expanded_json,
                    DiagnosticReport& report);

}  // namespace plume
