#pragma once

#include <string>

namespace plume {

/// The JSON Schema (draft 7) of a scene. It states each field's form and limits, not the rules between fields.
std::string scene_schema();

}  // namespace plume
