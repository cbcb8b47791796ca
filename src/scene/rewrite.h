#pragma once

#include <string>
#include <string_view>

namespace plume {

class AssetCache;
struct Scene;

/// The scene as one line of JSON, with all defaults filled in.
std::string expanded_json_of(Scene scene);

/// Applies to `text` the difference between two results of `expanded_json_of`. Comments and layout are preserved, and
/// new values omit their defaults. Apart from overrides, `text` must be a scene that reads as `before`.
std::string rewrite_scene_text(std::string_view text, std::string_view before, std::string_view after,
                               AssetCache& assets);

}  // namespace plume
