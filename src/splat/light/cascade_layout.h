#pragma once

#include <array>

#include "stage/view.h"

namespace plume {

/// Divides space into nested regions, or cascades, as cascaded shadow maps do. Each is `ratio` times as large as the
/// one inside it, and has its own light grid with cells that much larger, so that a cell is about the same size on the
/// screen at any distance. A particle's cascade depends on its position and the camera, and not on its emitter.
///
/// The regions are scaled copies of one box around `apex`. The `scale` of a point is the factor by which the innermost
/// must grow to reach it, so cascade i holds the scales up to `ratio`^i. Over the outer `blend` of that range,
/// particles fade into the next cascade. The last takes all that is beyond.
struct CascadeLayout {
    static constexpr int count = 10;
    static constexpr double ratio = 2.5;
    static constexpr float blend = 0.17F;

    CascadeLayout() = default;
    /// `reference_height` is the height of the view, in metres, for which one cascade is made exactly. It should be the
    /// same in every frame: the grids' points then stay fixed while the camera moves.
    CascadeLayout(const View& view, double reference_height, double focus_depth);

    /// Whether `focus_depth` matters. In an orthographic or a telephoto view, a box from the eye to the subject would
    /// be too long, so the regions gather around that depth instead.
    static bool needs_focus(const View& view);

    /// The height of the view that a cascade is made for, in metres.
    double view_height(int cascade) const;
    Bounds region(int cascade) const;
    /// The centre and the width of a sphere that holds the part of the region that is in view.
    Vec3 sphere_center(int cascade) const;
    double sphere_width(int cascade) const;

    struct Range {
        int first = 0;
        int last = -1;
    };
    /// The cascades that have some weight between two scales.
    Range range_for(float low, float high) const;

    // The terms of `scale`, which grid_sampling-inl.h evaluates.
    glm::vec3 apex{0.0F};
    glm::vec3 inverse_extent_above{0.0F};  ///< From the apex to the innermost box's upper corner.
    glm::vec3 inverse_extent_below{0.0F};
    /// Farther smoke needs no finer cells than this: dot(point - apex, `depth_gradient`) + `scale_at_apex`.
    glm::vec3 depth_gradient{0.0F};
    float scale_at_apex = 0;
    float min_scale = 0;
    std::array<float, count> inverse_limits{};  ///< 1 / `ratio`^i, and 0 for the last.

private:
    double innermost_height_ = 1;
    Vec3 to_sphere_center_{0.0};
    double sphere_width_ = 1;
};

}  // namespace plume
