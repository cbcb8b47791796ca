#pragma once

#include "core/fields/fields.h"
#include "scene/json/json_node.h"

namespace plume {

class AssetCache;

/// Deserializes a JSON tree into a slot, and reports every error. A rejected number keeps its default.
/// `path` is that of `root`, for messages.
void read_slot(const JsonNode& root, const Slot& slot, AssetCache& assets, DiagnosticReport& report,
               std::string path = "");

}  // namespace plume
