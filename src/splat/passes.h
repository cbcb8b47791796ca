#pragma once

#include "splat/splat_maker.h"

namespace plume {

/// An arbitrary output variable: an image of something other than the final colour.
enum class Pass { emission, depth, motion, six_way_a, six_way_b };

/// Renders the AOVs that a game engine uses with a flipbook. They show only the particles, and need no GL.
///
/// | AOV | Red, green, blue | Alpha |
/// |---|---|---|
/// | `emission` | Exposed emission c, as sRGB of c / (1 + its largest channel) | 1 |
/// | `depth` | 0.5 + metres behind the camera's target / `depth_range()`, linear | Coverage |
/// | `motion` | 0.5 + displacement until the next cell / `motion_range`, in cells: right, up, 0; linear | Coverage |
/// | `six_way_a` | White smoke lit from the right, the top and the back; sRGB, not premultiplied | Opacity |
/// | `six_way_b` | The same from the left, the bottom and the front | Emitted luminance y, as y / (1 + y) |
class SplatPasses {
public:
    /// `cell_seconds` is the time from one cell of the flipbook to the next.
    SplatPasses(Shot shot, double cell_seconds);

    Image draw(Pass pass, const Simulation& simulation, double time) const;

    /// In metres: the longer side of the view at the camera's target, at time 0.
    double depth_span() const;
    /// In widths and heights of a cell.
    static constexpr double motion_span = 0.25;

private:
    /// Linear and premultiplied, with coverage in the alpha.
    using Pixels = std::vector<glm::vec4>;

    Pixels glow(const Simulation& simulation, double time) const;
    Pixels geometry(const Simulation& simulation, double time) const;
    Pixels lit_from(const Vec3& direction, const Simulation& simulation, double time) const;
    Pixels six_way(bool positive, const Simulation& simulation, double time) const;

    Shot shot_;
    double cell_seconds_;
};

}  // namespace plume
