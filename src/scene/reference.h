#pragma once

#include <string>

namespace plume {

/// Every field of a scene, as the Markdown of docs/scene-reference.md.
std::string scene_reference();

}  // namespace plume
