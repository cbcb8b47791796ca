#pragma once

#include "raster/tile.h"
#include "splat/light/dynamic_lighting.h"

namespace plume {

struct CompositeParams {
    const DynamicLighting& lighting;
    glm::vec3 background;
    Size size;
    HalfPixel* frame;
    /// Multiplies the transmittance that is written, from which a matte is made. Null for 1.
    const TilePlanes<1>* transparency_gain = nullptr;
};

/// Lights the tile's part of the G-buffer, composites the blended splats over it, and writes that part of the frame.
/// shaders/composite.glsl is the GL counterpart.
void composite_tile(const CompositeParams& params, const TileJob& job, const ColorTile& splats);

struct CpuGBuffer;

/// Applies a frame's firelight and smoke shadow to the G-buffer itself, which is then `is_lit`. It must have all its
/// layers but those of glass.
void relight(CpuGBuffer& gbuffer, const DynamicLighting& lighting);

}  // namespace plume
