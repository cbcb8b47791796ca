#pragma once

#include "raster/cpu_gbuffer.h"
#include "render/cpu/visibility_buffer.h"

namespace plume {

/// Draws the world into `gbuffer`, whose layers must have their sizes. `triangles` are those of the posed `scene`.
///
/// A pixel on an edge is supersampled, as in GL. One within a smooth surface is shaded once: it tests the shadows of
/// one sample, and its eight neighbours give it those of the others (interleaved sampling, Keller and Heidrich 2001).
void shade_world(const WorldScene& scene, const VisibleTriangles& triangles, VisibilityBuffer& visibility,
                 CpuGBuffer& gbuffer);

}  // namespace plume
