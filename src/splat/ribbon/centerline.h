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

/// Turns the seconds that a line's particle can fly `before` and `after` now into those for which vertex `index` moves
/// within `half_shutter`. The tail is `seconds` behind, and waits at the birthplace until the line has its full length.
void line_vertex_times(const ParticleBatch& batch, const Column& seconds, size_t index, float half_shutter,
                       const Column& before, const Column& after, Column& vertex_before, Column& vertex_after);

/// For motion blur, a trail is cut back to where its head was as the shutter opened, and one more segment fades out
/// from there to where the head is as it closes. This moves a vertex from `trail_vertices` to the cut, if it is ahead
/// of that. `before` and `after` are the particle's seconds of flight. With `is_tip` it makes the extra vertex instead.
void blur_trail_head(const ParticleBatch& batch, const TrailHistory& history, const Column& before, const Column& after,
                     bool is_tip, Column3& positions, Column& fractions);

}  // namespace plume
