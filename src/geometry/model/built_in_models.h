#pragma once

#include <optional>
#include <string_view>

#include "geometry/model/model.h"

namespace plume {

/// The models that a scene can name in place of a file, so that a bundled scene needs none. Empty for any other name.
///
/// "builtin:runner" runs on the spot towards +Z, with a stride for 3 m/s, and carries a "torch" that ends in a "wick".
/// "builtin:dancer" turns on the spot. Each has one cycle of animation, for `repeat`, and its skin is the node "body".
std::optional<Model> built_in_model(std::string_view name);

}  // namespace plume
