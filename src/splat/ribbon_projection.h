#pragma once

#include "splat/lens.h"
#include "splat/light/open_light.h"

namespace plume {

/// One vertex of each particle's ribbon, for a whole block.
struct Knots {
    Columns place;
    Column width;
    Columns color;  ///< As in `Appearance::Attributes`.
    Column alpha;
    Columns light;  ///< The incident light. Set only if the material is lit.
};

/// One straight segment of each particle's ribbon.
struct Segments {
    const Knots& from;
    const Knots& to;
    size_t count;
    const Paint& paint;
    bool joined;  ///< True for a trail, whose segments meet end to end.
    /// Set only if lit: each particle's emission and, for a flat cross-section, the direction of the blade's width.
    const Columns& glow;
    const Columns* breadth;
};

/// Shades and clips each segment, and writes its splat, pixel box and sort key.
void project(const Lens& lens, const OpenLight& open, const Segments& segments, const SplatRows& rows);

}  // namespace plume
