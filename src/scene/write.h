#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/fields.h"

namespace plume {

/// What a slot holds, as the reader would take it. Null for an optional slot that is absent.
nlohmann::ordered_json to_json(const Slot& slot);
/// The same, on one line.
std::string to_text(const Slot& slot);

}  // namespace plume
