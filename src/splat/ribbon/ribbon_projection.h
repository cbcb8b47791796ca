#pragma once

#include "sim/particles/block.h"
#include "splat/light/unshadowed_light.h"
#include "splat/view_constants.h"

namespace plume {

/// One vertex of each particle's ribbon, for a whole block.
struct RibbonVertices {
    Column3 position;
    Column width;
    Column3 color;  ///< As in `Appearance::Attributes`.
    Column alpha;
    Column3 light;  ///< The incident light. Set only if the material is lit.

    // Set only with motion blur.
    ShutterMotion motion;
    Column fraction;  ///< Of the way from the tail to the head.
};

/// One straight segment of each particle's ribbon.
struct RibbonSegments {
    const RibbonVertices& from;
    const RibbonVertices& to;
    const ParticleBatch& batch;
    const ParticleMaterial& material;
    bool joined;  ///< True for a trail, whose segments meet end to end.
    /// Set only if lit: each particle's emission and, for a flat cross-section, the direction of the blade's width.
    const Column3& emission;
    const Column3* blade_axis;
};

/// Shades, clips and motion-blurs each segment, and writes its splat, pixel box and sort key.
void project_segments(const ViewConstants& constants, const UnshadowedLight& unshadowed, const RibbonSegments& segments,
                      const SplatOutput& rows);

}  // namespace plume
