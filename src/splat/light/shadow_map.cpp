#include "splat/light/shadow_map.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace plume {
namespace {

constexpr int resolution = ShadowMap::resolution;

double cross_2d(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// Vertices are in texels, with the height in z. Keeps the surface nearest to the light.
void draw_triangle(const Vec3& a, const Vec3& b, const Vec3& c, ShadowMap& shadow_map) {
    const double area = cross_2d(b - a, c - a);
    if (std::abs(area) < 1e-12) return;
    const glm::ivec2 low(glm::clamp(glm::ceil(glm::min(a, glm::min(b, c))), 0.0, double{resolution}));
    const glm::ivec2 high(glm::clamp(glm::floor(glm::max(a, glm::max(b, c))), -1.0, resolution - 1.0));
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            const Vec2 offset = Vec2(x, y) - Vec2(a);
            const double weight_b = cross_2d(offset, c - a) / area;
            const double weight_c = cross_2d(b - a, offset) / area;
            if (weight_b < -1e-9 || weight_c < -1e-9 || weight_b + weight_c > 1 + 1e-9) continue;
            const auto height = static_cast<float>(a.z + weight_b * (b.z - a.z) + weight_c * (c.z - a.z));
            const int texel = y * resolution + x;
            shadow_map.height[texel] =
                shadow_map.coverage[texel] > 0 ? std::max(shadow_map.height[texel], height) : height;
            shadow_map.coverage[texel] = 1;
        }
    }
}

/// Takes several rows at once, which vectorizes and writes whole cache lines.
void box_blur_and_transpose(std::vector<float>& map, int radius, std::vector<float>& scratch) {
    constexpr int rows = 16;
    scratch.assign(map.size(), 0);
    std::array<std::array<double, rows>, resolution + 1> sums{};
    const double scale = 1.0 / (2 * radius + 1);
    for (int top = 0; top < resolution; top += rows) {
        const float* band = map.data() + ptrdiff_t{top} * resolution;
        if (std::all_of(band, band + ptrdiff_t{rows} * resolution, [](float value) { return value == 0; })) continue;
        for (int x = 0; x < resolution; ++x) {
            for (int row = 0; row < rows; ++row) sums[x + 1][row] = sums[x][row] + band[row * resolution + x];
        }
        for (int x = 0; x < resolution; ++x) {
            const auto& high = sums[std::min(x + radius + 1, resolution)];
            const auto& low = sums[std::max(x - radius, 0)];
            float* column = scratch.data() + ptrdiff_t{x} * resolution + top;
            for (int row = 0; row < rows; ++row) column[row] = static_cast<float>((high[row] - low[row]) * scale);
        }
    }
    map.swap(scratch);
}

}  // namespace

Vec3 ShadowMap::snap_center(const Vec3& direction, const Vec3& point, double width) {
    constexpr int texels_per_step = 16;
    const double step = width * texels_per_step / resolution;
    const Vec3 tangent = tangent_to(direction);
    Vec3 snapped(0.0);
    for (const Vec3& axis : {tangent, glm::cross(direction, tangent), direction}) {
        snapped += axis * (std::round(glm::dot(point, axis) / step) * step);
    }
    return snapped;
}

ShadowMap::ShadowMap(const Facets& occluders, const Vec3& direction, const Vec3& map_center, double width, double blur)
    : side(width),
      center(map_center),
      to_light(direction),
      u_axis(tangent_to(direction) * (resolution / width)),
      v_axis(glm::cross(direction, Vec3(u_axis))),
      coverage(size_t{resolution} * resolution),
      height(coverage.size()) {
    const auto to_map = [&](const Vec3& point) {
        const Vec3 offset = point - map_center;
        return Vec3(glm::dot(offset, Vec3(u_axis)) + 0.5 * resolution,
                    glm::dot(offset, Vec3(v_axis)) + 0.5 * resolution, glm::dot(offset, direction));
    };
    for (const Facet& polygon : occluders) {
        for (size_t corner = 2; corner < polygon.vertex_count; ++corner) {
            draw_triangle(to_map(polygon.vertices[0]), to_map(polygon.vertices[corner - 1]),
                          to_map(polygon.vertices[corner]), *this);
        }
    }
    // Two box blurs along each axis make a tent filter. Dividing by coverage then averages heights over occluders only.
    const int radius = std::clamp(static_cast<int>(blur * resolution / width / 3), 1, resolution / 8);
    blur_reach = 1.5 * (2 * radius + 1) * width / resolution;
    std::vector<float> scratch;
    for (int pass = 0; pass < 4; ++pass) {
        box_blur_and_transpose(coverage, radius, scratch);
        box_blur_and_transpose(height, radius, scratch);
    }
    for (size_t texel = 0; texel < coverage.size(); ++texel) height[texel] /= std::max(coverage[texel], 1e-6F);
}

}  // namespace plume
