#pragma once

#include <functional>
#include <string>
#include <vector>
#include "scene/json/json_node.h"

namespace plume {

class AssetCache;

/// A change to a scene from the command line. It is applied to the JSON tree before that is read, and so is
/// validated like the rest of the file.
struct Override {
    std::string flag;   ///< As typed, for messages.
    std::string path;   ///< Such as `emitters.smoke.rate`. A list item is found by name or index.
    std::string value;  ///< JSON. Anything else is taken as a string.

    bool is_parameter = false;  ///< `path` is then the name of one of the scene's `parameters`.

    /// Parses the `PATH=JSON` of `--set`. Throws InputError if there is no `=`.
    static Override from_assignment(const std::string& assignment);
    /// The same for the `NAME=JSON` of `--with`.
    static Override from_parameter(const std::string& assignment);
};

/// `change` must outlive `root`, whose locations point into it. Passes over a parameter's: see `parameter_overrides`.
void apply_override(const Override& change, JsonNode& root, AssetCache& assets, DiagnosticReport& report);
/// Those of `--with`, as an effect's `with` would have them. The last for a name wins.
JsonNode parameter_overrides(const std::vector<Override>& overrides);

/// Puts `value` at `path`, which was written at `location`. A path through a scoped name, such as
/// `emitters.left/flame.rate`, is added to the `set` of that effect.
void set_path(JsonNode& root, const std::string& path, JsonNode value, SourceLocation location, AssetCache& assets,
              DiagnosticReport& report);

}  // namespace plume
