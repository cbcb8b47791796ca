#pragma once

#include "raster/aov_scene.h"
#include "splat/splat_builder.h"

namespace plume {

/// An arbitrary output variable: an image of something other than the final colour.
enum class Aov { emission, depth, motion, six_way_a, six_way_b };

/// The displacement of what each pixel shows until the next cell, in widths and heights of a cell, with Y up.
struct MotionImage {
    Size size;
    std::vector<glm::vec2> displacement;
    std::vector<uint8_t> coverage;
};

/// Renders the AOVs that a game engine uses with a flipbook. They show only the particles and volumes, and need no GL.
///
/// | AOV | Red, green, blue | Alpha |
/// |---|---|---|
/// | `emission` | Exposed emission c, as sRGB of c / (1 + its largest channel) | 1 |
/// | `depth` | 0.5 + metres behind the camera's target / `depth_range()`, linear | Coverage |
/// | `motion` | See `MotionImage` | Coverage |
/// | `six_way_a` | White smoke lit from the right, the top and the back; sRGB, not premultiplied | Opacity |
/// | `six_way_b` | The same from the left, the bottom and the front | Emitted luminance y, as y / (1 + y) |
class AovRenderer {
public:
    /// `cell_seconds` is the time from one cell of the flipbook to the next.
    AovRenderer(RenderScene scene, double cell_seconds);

    /// For a retimed clip: seconds of the scene in each of the clip, from now on.
    void set_speed(double speed) { speed_ = speed; }
    /// Any but `motion`.
    Image draw(Aov aov, const Simulation& simulation, double time) const;
    /// Not yet quantized, since its range is fitted to the whole flipbook. Each component is within ±
    /// `max_displacement`.
    MotionImage draw_motion(const Simulation& simulation, double time) const;
    static constexpr double max_displacement = 4;

    /// In metres: the longer side of the view at the camera's target, at time 0.
    double depth_range() const;

private:
    AovPixels render_emission(const Simulation& simulation, double time) const;
    AovPixels render_depth(const Simulation& simulation, double time) const;
    AovPixels render_lit_from(const Vec3& direction, const Simulation& simulation, double time) const;
    AovPixels render_six_way(bool positive, const Simulation& simulation, double time) const;

    RenderScene scene_;  ///< Without its sky, ground and solids, and with all lights off.
    double cell_seconds_;
    double speed_ = 1;
};

}  // namespace plume
