#pragma once

#include "core/fields/fields.h"
#include "scene/json/json_node.h"

namespace plume {

/// For a value that `slot` rejected: the user's own data in the form that was probably meant, such as
/// `for a range write {"min": 1, "max": 2}` for `[1, 2]`. Empty if nothing suggests itself, as when the form is right
/// and a number is out of range. It may reset the slot.
std::string form_hint(const JsonNode& node, const Slot& slot);

}  // namespace plume
