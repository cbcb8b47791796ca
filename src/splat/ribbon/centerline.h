/// The vertices of lines and trails, numbered from the head. Each function gives vertex `index` of every particle in a
/// batch: its position, and its fraction of the way from the tail to the head.

#pragma once

#include "sim/particles/trail_history.h"

namespace plume {

/// A line has two vertices. The tail lies `seconds` behind the head at the present velocity, or the age if less.
void line_vertices(const ParticleBatch& batch, const Column& seconds, size_t index, Column3& positions,
                   Column& fractions);

/// A trail has `history.segments` + 2 vertices. Those that a young trail does not need yet coincide with its tail.
void trail_vertices(const ParticleBatch& batch, const TrailHistory& history, size_t index, Column3& positions,
                    Column& fractions);

}  // namespace plume
