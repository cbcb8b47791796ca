#pragma once

#include "core/fields.h"
#include "scene/document.h"

namespace plume {

class Assets;

/// Deserializes a JSON tree into a slot, and reports every error. A rejected number keeps its default.
void read_document(const Node& root, const Slot& slot, Assets& assets, Report& report);

}  // namespace plume
