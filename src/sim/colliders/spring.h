#pragma once

#include "sim/colliders/body.h"
#include "sim/colliders/response.h"
#include "sim/colliders/scenery.h"

namespace plume {

/// Adds to the body's thrust and wander the steady push that stands, over the interval, for a spring from each of
/// the points that were nearest at its start.
void add_springs(const Spring& spring, double margin, std::span<const NearestPoints::Entry> points,
                 const Interval& interval, Body& body);

}  // namespace plume
