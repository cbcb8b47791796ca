#pragma once

#include <span>

#include "sim/colliders/obstacles.h"

namespace plume {

class Scenery;

/// Sets `suspect` to 1 for each moving particle whose straight path may come within `margin` and a few skins of the
/// scenery, and to 0 for the rest, up to a whole vector. Only suspects need an exact test. Returns whether there is
/// one.
bool screen(const Scenery& scenery, const Flight& flight, const Column& margin, Column& suspect);

using RowList = std::array<int32_t, block_capacity + widest_vector>;
std::span<const int32_t> list_suspects(const Column& suspect, size_t count, RowList& rows);

}  // namespace plume
