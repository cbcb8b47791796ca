#include "splat/defocus.h"

#include <glm/gtc/type_precision.hpp>
#include <numbers>

#include "splat/atlas/texture_atlas.h"

namespace plume {
namespace {

constexpr float disc_variance = 1.F / 4;  // along one axis, at unit radius
constexpr float soft_variance = 1.F / 8;
constexpr float image_variance = 1.F / 6;

/// Its columns are the splat's u and v axes, in pixels.
glm::mat2 axes_of(const Splat& splat) {
    return glm::inverse(glm::transpose(glm::mat2(splat.u_per_pixel, splat.v_per_pixel)));
}

/// The antialiased edge adds more area outside the circle than it removes inside.
float disc_area(float sharpness) {
    return std::numbers::pi_v<float> * (1 + 1 / (12 * sharpness * sharpness));
}

/// A footprint's integral of colour and alpha, and its variance along u and v.
struct Moments {
    glm::vec4 area;
    glm::vec2 variance;
};

Moments moments_of(const Splat& splat, const SpriteTexture* texture) {
    const glm::vec2 box_variance = 1.F / 3 + 1.F / (12.F * splat.edge_sharpness * splat.edge_sharpness);
    switch (splat.footprint()) {
        case Footprint::soft:
            return {glm::vec4(std::numbers::pi_v<float> / 3), glm::vec2(soft_variance)};
        case Footprint::disc:
            return {glm::vec4(disc_area(splat.edge_sharpness.x)), glm::vec2(disc_variance)};
        case Footprint::square:
            return {glm::vec4(4), box_variance};
        case Footprint::ribbon: {
            const RibbonShape shape(splat);
            return {4 * (1 - std::abs(shape.taper)) * glm::vec4(glm::vec3(1 + shape.cross_curve / 3), 1), box_variance};
        }
        default:
            return {4.F * glm::vec4(texture->mean_color, texture->mean_alpha), glm::vec2(image_variance)};
    }
}

/// The lower and the higher, of a symmetric matrix.
glm::vec2 eigenvalues(const glm::mat2& matrix) {
    const float spread = std::hypot(0.5F * (matrix[0][0] - matrix[1][1]), matrix[0][1]);
    return glm::max(0.5F * (matrix[0][0] + matrix[1][1]) + glm::vec2(-spread, spread), 0.F);
}

/// Makes the unit circle the ellipse whose squared radii are `squares`, by Cholesky, so that v is constant along a row
/// of pixels. Returns the product of its radii.
float set_ellipse(const glm::mat2& squares, Splat& splat) {
    const float height = std::sqrt(squares[1][1]);
    const float area = std::sqrt(std::max(glm::determinant(squares), 1e-12F));
    splat.u_per_pixel = glm::vec2(height, -squares[0][1] / height) / area;
    splat.v_per_pixel = {0, 1 / height};
    return area;
}

/// Along each of its axes the profile is a box with a ramp at its edges, which is the convolution of two boxes.
void widen_box(float radius, bool is_image, Splat& splat) {
    const float blur_width = std::numbers::sqrt3_v<float> * radius;  // of a box with the circle's variance
    for (int axis = 0; axis < 2; ++axis) {
        glm::vec2& per_pixel = axis == 0 ? splat.u_per_pixel : splat.v_per_pixel;
        const float half_width = 1 / glm::length(per_pixel);
        const float edge = std::hypot(half_width / splat.edge_sharpness[axis], blur_width);
        // An image's mip level follows its edge, so that blurs its inside too.
        const float grown =
            std::max(is_image ? std::sqrt(half_width * half_width + radius * radius * disc_variance / image_variance)
                              : half_width,
                     0.5F * edge);
        splat.edge_sharpness[axis] = grown / std::min(edge, 2 * half_width);
        per_pixel *= half_width / grown;
        splat.color *= half_width / grown;
    }
}

/// Returns half the size of the splat's new bounding box.
glm::vec2 convolve(float radius, const SpriteTexture* texture, Splat& splat) {
    const glm::mat2 axes = axes_of(splat);
    const Moments moments = moments_of(splat, texture);
    const glm::mat2 covariance = glm::outerProduct(axes[0], axes[0]) * moments.variance.x +
                                 glm::outerProduct(axes[1], axes[1]) * moments.variance.y;
    const glm::vec2 own = eigenvalues(covariance);
    const float circle = disc_variance * radius * radius;
    const float area = std::abs(glm::determinant(axes));

    if (splat.footprint() == Footprint::disc || circle >= own.y) {
        // The narrower of the two shapes becomes the edge: a ramp of width w adds a variance of 5 w² / 48.
        const float narrower = std::min(own.x, circle);
        const glm::mat2 squares = (covariance + glm::mat2(circle - narrower)) / disc_variance + glm::mat2(1e-3F);
        const float sharpness = std::max(std::sqrt(eigenvalues(squares).x / std::max(9.6F * narrower, 1.F)), 0.6F);
        splat.color *= moments.area * (area / (set_ellipse(squares, splat) * disc_area(sharpness)));
        splat.edge_sharpness = glm::vec2(sharpness);
        splat.first_image = static_cast<uint32_t>(Footprint::disc);
        splat.second_image = 0;
        return glm::sqrt(glm::vec2(squares[0][0], squares[1][1])) * (1 + 0.5F / sharpness);
    }
    if (splat.footprint() == Footprint::soft) {
        const glm::mat2 squares = (covariance + glm::mat2(circle)) / soft_variance;
        splat.color *= area / set_ellipse(squares, splat);
        return glm::sqrt(glm::vec2(squares[0][0], squares[1][1]));
    }
    widen_box(radius, splat.footprint() == Footprint::mask || splat.footprint() == Footprint::image, splat);
    const glm::mat2 widened = axes_of(splat);
    const glm::vec2 padding = 1.F + 0.5F / splat.edge_sharpness;
    return glm::abs(widened[0]) * padding.x + glm::abs(widened[1]) * padding.y;
}

PixelBox box_around(glm::vec2 center, glm::vec2 half_extent, Size frame) {
    const glm::vec2 size(frame.width, frame.height);
    const glm::vec2 low = glm::floor(glm::clamp(center - half_extent + 0.5F, glm::vec2(0), size));
    const glm::vec2 high = glm::floor(glm::clamp(center + half_extent + 0.5F, glm::vec2(0), size));
    if (!(low.x < high.x && low.y < high.y)) return {};
    const glm::u16vec4 sides(low.x, low.y, high.x, high.y);
    return {sides.x, sides.y, sides.z, sides.w};
}

}  // namespace

void defocus_splats(const View& view, const SpriteTexture* texture, size_t count, const SplatOutput& rows) {
    if (view.aperture <= 0) return;
    for (size_t row = 0; row < count; ++row) {
        Splat& splat = rows.splats[row * rows.stride];
        PixelBox& box = rows.boxes[row * rows.stride];
        // A sprite that is beside the frame may spread into it.
        const bool may_show = texture != nullptr && splat.depth > view.near_depth() && splat.color != glm::vec4(0);
        const auto radius = static_cast<float>(view.defocus_radius(splat.depth));
        if ((box.empty() && !may_show) || !(radius > min_defocus_radius)) continue;
        box = box_around(splat.center, convolve(radius, texture, splat), view.size);
    }
}

}  // namespace plume
