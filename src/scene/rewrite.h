#pragma once

#include <string>
#include <string_view>

namespace plume {

class Assets;
struct Scene;

/// The scene as one line of JSON, with all defaults filled in.
std::string full_text(Scene scene);

/// Applies to `text` the difference between two results of `expanded_json_of`. Comments and layout are preserved, and
/// new values omit their defaults. Apart from overrides, `text` must be a scene that reads as `before`.
std::string rewrite(std::string_view text, std::string_view before, std::string_view after, Assets& assets);

}  // namespace plume
