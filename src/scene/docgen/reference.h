#pragma once

#include <string>

namespace plume {

/// Generates the Markdown of docs/reference/scene-reference.md, which lists every field of a scene.
std::string scene_reference();

}  // namespace plume
