#include "splat/light/shade.h"

#include <algorithm>

namespace plume {
namespace {

constexpr int side = Shade::side;

double wedge(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// Vertices are in texels, with the height in z. Keeps the surface nearest to the light.
void draw_triangle(const Vec3& a, const Vec3& b, const Vec3& c, Shade& shade) {
    const double area = wedge(b - a, c - a);
    if (std::abs(area) < 1e-12) return;
    const glm::ivec2 low(glm::clamp(glm::ceil(glm::min(a, glm::min(b, c))), 0.0, double{side}));
    const glm::ivec2 high(glm::clamp(glm::floor(glm::max(a, glm::max(b, c))), -1.0, side - 1.0));
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            const Vec2 offset = Vec2(x, y) - Vec2(a);
            const double of_b = wedge(offset, c - a) / area;
            const double of_c = wedge(b - a, offset) / area;
            if (of_b < -1e-9 || of_c < -1e-9 || of_b + of_c > 1 + 1e-9) continue;
            const auto height = static_cast<float>(a.z + of_b * (b.z - a.z) + of_c * (c.z - a.z));
            const int texel = y * side + x;
            shade.height[texel] = shade.cover[texel] > 0 ? std::max(shade.height[texel], height) : height;
            shade.cover[texel] = 1;
        }
    }
}

void box_blur_and_transpose(std::vector<float>& map, int radius) {
    std::vector<float> result(map.size());
    std::array<double, side + 1> sums{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) sums[x + 1] = sums[x] + map[y * side + x];
        for (int x = 0; x < side; ++x) {
            const double sum = sums[std::min(x + radius + 1, side)] - sums[std::max(x - radius, 0)];
            result[x * side + y] = static_cast<float>(sum / (2 * radius + 1));
        }
    }
    map.swap(result);
}

}  // namespace

Shade::Shade(const Facets& solids, const Vec3& light, const Vec3& middle, double width, double blur)
    : center(middle),
      towards_light(light),
      across(tangent_to(light) * (side / width)),
      down(glm::cross(light, Vec3(across))),
      cover(size_t{side} * side),
      height(cover.size()) {
    const auto in_map = [&](const Vec3& point) {
        const Vec3 offset = point - middle;
        return Vec3(glm::dot(offset, Vec3(across)) + 0.5 * side, glm::dot(offset, Vec3(down)) + 0.5 * side,
                    glm::dot(offset, light));
    };
    for (const Facet& facet : solids) {
        for (size_t corner = 2; corner < facet.count; ++corner) {
            draw_triangle(in_map(facet.corners[0]), in_map(facet.corners[corner - 1]), in_map(facet.corners[corner]),
                          *this);
        }
    }
    // Two box blurs along each axis make a tent filter. Dividing by coverage then averages heights over occluders only.
    const int radius = std::clamp(static_cast<int>(blur * side / width / 3), 1, side / 8);
    for (int pass = 0; pass < 4; ++pass) {
        box_blur_and_transpose(cover, radius);
        box_blur_and_transpose(height, radius);
    }
    for (size_t texel = 0; texel < cover.size(); ++texel) height[texel] /= std::max(cover[texel], 1e-6F);
}

}  // namespace plume
