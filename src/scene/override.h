#pragma once

#include <functional>
#include <string>

namespace plume {

struct Node;
class Report;

/// A change to a scene from the command line. It is made before the scene is read, and so is checked
/// like the rest.
struct Override {
    std::string flag;   ///< As typed, for messages.
    std::string path;   ///< Such as `emitters.smoke.rate`. A list's item is found by its name or index.
    std::string value;  ///< JSON; or else taken as a string.

    /// From the `PATH=JSON` of `--set`. Throws InputError without the `=`.
    static Override from_assignment(const std::string& assignment);
};

/// `change` must outlive `root`, whose places point into it. `in_full` gives the JSON of the scene with all its
/// defaults, for a path into a list that the scene leaves out.
void apply(const Override& change, Node& root, const std::function<std::string()>& in_full, Report& report);

}  // namespace plume
