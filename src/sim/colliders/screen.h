#pragma once

#include <span>

#include "sim/colliders/obstacles.h"

namespace plume {

class Scenery;

using RowList = std::array<int32_t, block_capacity + widest_vector>;

/// The rows of the moving particles whose straight path may come within `margin` and a few skins of the scenery.
/// Most are let by here, a vector at a time, and only these go on to the exact tests.
std::span<const int32_t> screen(const Scenery& scenery, const Flight& flight, const Column& margin, RowList& rows);

}  // namespace plume
