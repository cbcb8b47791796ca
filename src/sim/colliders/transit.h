#pragma once

#include "sim/colliders/contact.h"

namespace plume {

/// As `collide_static`, but with kinematic bodies too. It also moves the particles that are stuck to them.
void resolve_transit(const ContactRules& rules, const Timetable& timetable, const Flight& flight, size_t row,
                     Block& block);

}  // namespace plume
