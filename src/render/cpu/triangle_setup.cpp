#include "render/cpu/triangle_setup.h"

#include <glm/gtc/matrix_access.hpp>

#include "raster/clip_polygon.h"

namespace plume {

namespace {

/// Further out, floats would place an edge too coarsely.
constexpr int guard_band_texels = 1024;

/// The signed distances, up to a factor, of a homogeneous point within the four sides of a rectangle.
std::array<double, 4> distances_within(const Rect& area, const glm::dvec4& point) {
    return {point.x - area.left * point.w, area.right * point.w - point.x, point.y - area.top * point.w,
            area.bottom * point.w - point.y};
}

/// The same for the near and far planes.
std::array<double, 2> depth_distances(const glm::dvec4& point) {
    return {-point.z, point.w + point.z};
}

template <size_t count>
uint32_t negative_bits(const std::array<double, count>& distances) {
    uint32_t bits = 0;
    for (size_t index = 0; index < count; ++index) bits |= (distances[index] < 0 ? 1U : 0U) << index;
    return bits;
}

glm::vec3 perspective_divide(const glm::dvec4& point) {
    return glm::dvec3(point) * (1 / point.w);
}

}  // namespace

TriangleSetup::TriangleSetup(const glm::dmat4& to_clip, int side, gl::DepthBias bias, bool depth_clamp)
    : area_{0, 0, side, side}, bias_(bias), depth_clamp_(depth_clamp) {
    const glm::dvec4 w = glm::row(to_clip, 3);
    to_screen_ =
        glm::transpose(glm::dmat4((glm::row(to_clip, 0) + w) * (0.5 * side), (glm::row(to_clip, 1) + w) * (0.5 * side),
                                  (glm::row(to_clip, 2) + w) * -0.5, w));
}

TriangleSetup::Vertex TriangleSetup::transform(const glm::vec3& position) const {
    const glm::dvec4 point = to_screen_ * glm::dvec4(position, 1);
    uint32_t outcode = negative_bits(distances_within(area_, point));
    if (outcode != 0) outcode |= negative_bits(distances_within(area_.padded(guard_band_texels), point)) << 4;
    if (!depth_clamp_) outcode |= negative_bits(depth_distances(point)) << 8;
    return {perspective_divide(point), outcode};
}

bool TriangleSetup::culls(const Bounds& box) const {
    if (box.empty()) return true;
    uint32_t common = ~0U;
    for (int corner = 0; corner < 8; ++corner)
        common &= transform(glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4))).outcode;
    return common != 0;
}

std::vector<glm::vec3> TriangleSetup::clip(const Corners& corners) const {
    std::vector<glm::dvec3> polygon{corners[0]->position, corners[1]->position, corners[2]->position};
    const auto on_screen = [this](const glm::dvec3& position) { return to_screen_ * glm::dvec4(position, 1); };
    for (size_t plane = 0; plane < 2 && !depth_clamp_; ++plane)
        clip_polygon(polygon, [&](const glm::dvec3& position) { return depth_distances(on_screen(position))[plane]; });
    for (size_t side = 0; side < 4; ++side)
        clip_polygon(polygon, [&](const glm::dvec3& position) {
            return distances_within(area_.padded(guard_band_texels), on_screen(position))[side];
        });

    std::vector<glm::vec3> projected(polygon.size());
    std::ranges::transform(polygon, projected.begin(),
                           [&](const glm::dvec3& position) { return perspective_divide(on_screen(position)); });
    return projected;
}

ScreenTriangle TriangleSetup::with_bias(ScreenTriangle triangle) const {
    const glm::vec2 slope = glm::abs(triangle.slope());
    const float offset = bias_.pixels * std::max(slope.x, slope.y) + bias_.units / UINT16_MAX;
    for (glm::vec3* corner : {&triangle.a, &triangle.b, &triangle.c}) corner->z -= offset;
    return triangle;
}

Rect TriangleSetup::area_of(const ScreenTriangle& triangle) const {
    const auto side = static_cast<float>(area_.right);
    const glm::ivec2 first(glm::clamp(glm::vec2(triangle.low()), 0.F, side));
    const glm::ivec2 end(glm::clamp(glm::vec2(triangle.high()) + 1.F, 0.F, side));
    return {first.x, first.y, end.x, end.y};
}

glm::dmat3 TriangleSetup::pixel_to_weights(const Corners& corners, glm::vec2 origin) const {
    glm::dmat3 points;
    for (int index = 0; index < 3; ++index) {
        const glm::dvec4 point = to_screen_ * glm::dvec4(corners[index]->position, 1);
        points[index] = {glm::dvec2(point) - glm::dvec2(origin) * point.w, point.w};
    }
    return glm::inverse(points);
}

}  // namespace plume
