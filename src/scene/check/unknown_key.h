#pragma once

#include "core/fields/fields.h"

namespace plume {

/// A hint for a key that `object` does not have: a similar name, a field one level down, or a field of another
/// type. It may reset the object to its defaults, so call it before reading the object.
std::string unknown_key_hint(std::string_view key, const ObjectSlot& object);

}  // namespace plume
