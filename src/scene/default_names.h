#pragma once

#include "scene/json/json_node.h"

namespace plume {

/// Names the unnamed emitters emitter1, emitter2 and so on, and the effects likewise. A name seeds random numbers, so
/// only unnamed ones are counted: adding a named one changes no other.
void assign_default_names(JsonNode& root);

}  // namespace plume
