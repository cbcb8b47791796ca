#include "splat/light/cascade_layout.h"

#include <algorithm>
#include <cmath>

#include "core/math/portable_math.h"

namespace plume {
namespace {

// Lengths here are in units of the view height that a cascade is made for.

/// A cascade ends where the view is this high.
constexpr double far_height = 1.45;
/// Half of a region's height at its far end. It reaches past the frame, for the smoke that shades what is seen.
constexpr double far_half_height = 0.83;
/// Enough for a frame four times as wide as it is high. The sides of a wider one fall in coarser cascades.
constexpr double max_half_width = 2.9;
/// Half of the side of an orthographic view's cube, at least.
constexpr double ortho_half_side = 1.3;
/// A lens whose view widens by less than this for each metre of depth, 28 degrees, counts as a telephoto.
constexpr double min_slope = 0.5;

double power_of_ratio(int exponent) {
    double power = 1;
    for (int step = 0; step < std::abs(exponent); ++step) power *= CascadeLayout::ratio;
    return exponent < 0 ? 1 / power : power;
}

/// The box around a frustum whose apex is at the origin. For a telephoto, whose eye is further back, the frustum
/// starts behind the origin and is not pointed.
Bounds frustum_box(const View& view, double half_width, double length, double telephoto) {
    Bounds box = Bounds{Vec3(0.0), Vec3(0.0)}.padded(0.3);
    for (const double x : {-half_width, half_width}) {
        for (const double y : {-far_half_height, far_half_height}) {
            const Vec3 corner = view.right * x + view.down * y;
            box.grow(corner + view.forward * length);
            box.grow((corner - view.forward) * telephoto);
        }
    }
    return box;
}

}  // namespace

CascadeLayout::CascadeLayout(const View& view, double reference_height, double focus_depth) {
    // Smoke nearer than this shares one cascade, or smoke around the camera would need ever more.
    const double min_height = view.height_at(std::min(0.1 * view.target_depth, 1.0));
    const double steps = portable::log(min_height / (far_height * reference_height)) / portable::log(ratio);
    innermost_height_ = reference_height * power_of_ratio(static_cast<int>(std::ceil(steps)));
    const double scale_per_height = 1 / (far_height * innermost_height_);

    const double half_width =
        std::clamp(0.5 * far_height * view.size.width / view.size.height, far_half_height, max_half_width);
    const double half_side = std::max(half_width, ortho_half_side);
    Bounds box{Vec3(-half_side), Vec3(half_side)};
    double apex_depth = focus_depth;
    if (view.perspective) {
        const double slope = view.height_at(1);
        const double telephoto = std::max(0.0, 1 - slope / min_slope);
        const double length = far_height / std::max(slope, min_slope);
        apex_depth = telephoto * focus_depth;
        box = frustum_box(view, half_width, length, telephoto);
        depth_gradient = view.forward * (slope * scale_per_height);
        to_sphere_center_ = view.forward * (0.65 * length);
    }
    sphere_width_ = 3.2 * half_side;
    apex = view.eye + view.forward * apex_depth;
    inverse_extent_above = 1.0 / (box.max * innermost_height_);
    inverse_extent_below = -1.0 / (box.min * innermost_height_);
    scale_at_apex = static_cast<float>(view.height_at(apex_depth) * scale_per_height);
    min_scale = static_cast<float>(min_height * scale_per_height);
    for (int cascade = 0; cascade + 1 < count; ++cascade) {
        inverse_limits[cascade] = static_cast<float>(power_of_ratio(-cascade));
    }
}

bool CascadeLayout::needs_focus(const View& view) {
    return !view.perspective || view.height_at(1) < min_slope;
}

double CascadeLayout::view_height(int cascade) const {
    return innermost_height_ * power_of_ratio(cascade);
}

Bounds CascadeLayout::region(int cascade) const {
    const double scale = power_of_ratio(cascade);
    return {Vec3(apex) - scale / Vec3(inverse_extent_below), Vec3(apex) + scale / Vec3(inverse_extent_above)};
}

Vec3 CascadeLayout::sphere_center(int cascade) const {
    return Vec3(apex) + to_sphere_center_ * view_height(cascade);
}

double CascadeLayout::sphere_width(int cascade) const {
    return sphere_width_ * view_height(cascade);
}

CascadeLayout::Range CascadeLayout::range_for(float low, float high) const {
    // The same arithmetic as `cascade_weight`, so that the two agree to the last bit.
    const auto inner_weight = [this](int cascade, float scale) {
        return (1 - scale * inverse_limits[cascade]) * (1 / blend);
    };
    Range range{0, 0};
    while (range.first + 1 < count && inner_weight(range.first, low) <= 0) ++range.first;
    range.last = range.first;
    while (range.last + 1 < count && inner_weight(range.last, high) < 1) ++range.last;
    return range;
}

}  // namespace plume
