#pragma once

#include "splat/splat_builder.h"

namespace plume {

/// An arbitrary output variable: an image of something other than the final colour.
enum class Aov { emission, depth, motion, six_way_a, six_way_b };

/// Renders the AOVs that a game engine uses with a flipbook. They show only the particles, and need no GL.
///
/// | AOV | Red, green, blue | Alpha |
/// |---|---|---|
/// | `emission` | Exposed emission c, as sRGB of c / (1 + its largest channel) | 1 |
/// | `depth` | 0.5 + metres behind the camera's target / `depth_range()`, linear | Coverage |
/// | `motion` | 0.5 + displacement until the next cell / `motion_range`, in cells: right, up, 0; linear | Coverage |
/// | `six_way_a` | White smoke lit from the right, the top and the back; sRGB, not premultiplied | Opacity |
/// | `six_way_b` | The same from the left, the bottom and the front | Emitted luminance y, as y / (1 + y) |
class AovRenderer {
public:
    /// `cell_seconds` is the time from one cell of the flipbook to the next.
    AovRenderer(RenderScene scene, double cell_seconds);

    Image draw(Aov aov, const Simulation& simulation, double time) const;

    /// In metres: the longer side of the view at the camera's target, at time 0.
    double depth_range() const;
    /// In widths and heights of a cell.
    static constexpr double motion_range = 0.25;

private:
    /// Linear and premultiplied, with coverage in the alpha.
    using Pixels = std::vector<glm::vec4>;

    Pixels render_emission(const Simulation& simulation, double time) const;
    Pixels render_motion_and_depth(const Simulation& simulation, double time) const;
    Pixels render_lit_from(const Vec3& direction, const Simulation& simulation, double time) const;
    Pixels render_six_way(bool positive, const Simulation& simulation, double time) const;

    RenderScene scene_;  ///< Without its world, and with all lights off.
    double cell_seconds_;
};

}  // namespace plume
