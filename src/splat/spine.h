/// The vertices of lines and trails, numbered from the head. Each function gives vertex `index` of every particle in a
/// batch: its position, and its fraction of the way from the tail to the head.

#pragma once

#include "sim/history.h"

namespace plume {

/// A line has two vertices. The tail lies `seconds` behind the head at the present velocity, or the age if less.
void line_point(const Batch& batch, const Column& seconds, size_t index, Columns& places, Column& shares);

/// A trail has `history.segments` + 2 vertices. Those that a young trail does not need yet coincide with its tail.
void trail_point(const Batch& batch, const History& history, size_t index, Columns& places, Column& shares);

}  // namespace plume
