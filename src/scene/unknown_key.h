#pragma once

#include "core/fields.h"

namespace plume {

/// What the writer of a key that `object` lacks may have meant: a near name, a field one level down, or a
/// field of another type. It may reset the object, so ask before reading it.
std::string advise_on_key(std::string_view key, const ObjectSlot& object);

}  // namespace plume
