#include "raster/mesh/mesh_rasterizer.h"

#include <algorithm>
#include <cmath>

#include "core/parallel_bin.h"
#include "raster/clip_polygon.h"

#define HWY_TARGET_INCLUDE "raster/mesh/mesh_rasterizer.cpp"
#include "raster/scanline-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void fill_triangles(const MeshRasterizer::Target& band, const glm::vec3* points,
                    std::span<const std::array<uint32_t, 3>> triangles) {
    const MeshRasterizer::Target target = band;  // a copy, which the stores cannot alias
    const MeshRasterizer::Samples& samples = target.samples;
    const size_t stride = MeshRasterizer::stride_of(target.size);
    for (uint32_t next = target.first_triangle; const auto& [a, b, c] : triangles) {
        const uint32_t number = next++;
        const ScreenTriangle triangle{points[a], points[b], points[c]};
        if (target.is_closed ? !(triangle.signed_area() < 0) : triangle.signed_area() == 0) continue;
        scan_triangle(
            triangle, {0, target.top, target.size.width, target.bottom}, [&](const Fragments& fragments) HWY_ATTR {
                const size_t index = (fragments.row - target.top) * stride + fragments.x;
                const Mask is_seen =
                    hn::And(fragments.is_covered, fragments.nearness > hn::LoadU(float_tag, samples.nearness + index));
                store_where(is_seen, fragments.nearness, samples.nearness + index);
                if (samples.instances == nullptr) return;
                store_where(is_seen, target.instance, samples.instances + index);
                store_where(is_seen, number, samples.triangles + index);
            });
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(fill_triangles);

const ParticleMesh::Level& level_in_view(const MeshInstance& instance, const View& view, float max_error) {
    const double nearest =
        std::max(view.depth_of(instance.position) - instance.size * instance.mesh->radius, view.near_depth());
    return instance.mesh->level_for(
        static_cast<float>(max_error * (view.perspective ? nearest : 1) / (view.focal_length * instance.size)));
}

MeshRasterizer::MeshRasterizer(const View& view, std::span<const MeshInstance> instances, float max_error)
    : instances_(instances),
      size_(view.size),
      eye_(view.eye),
      to_view_(glm::transpose(glm::mat3(view.right, view.down, view.forward))),
      focal_length_(static_cast<float>(view.focal_length)),
      near_(static_cast<float>(view.near_depth())),
      is_perspective_(view.perspective),
      levels_(instances.size()) {
    bands_ = parallel_bin(instances.size(), (size_.height + band_height - 1) / band_height, [&](size_t index) {
        const std::pair bands = bands_of(instances[index]);
        if (bands.first < bands.second) levels_[index] = &level_in_view(instances[index], view, max_error);
        return bands;
    });
}

std::pair<size_t, size_t> MeshRasterizer::bands_of(const MeshInstance& instance) const {
    const glm::vec3 center = to_view_ * glm::vec3(Vec3(instance.position) - eye_);
    const float radius = instance.size * instance.mesh->radius;
    if (center.z + radius <= near_) return {};

    // The image of the bounding sphere's box.
    glm::vec2 low(HUGE_VALF), high(-HUGE_VALF);
    for (const float depth : {std::max(center.z - radius, near_), center.z + radius}) {
        low = glm::min(low, glm::vec2(project({glm::vec2(center) - radius, depth})));
        high = glm::max(high, glm::vec2(project({glm::vec2(center) + radius, depth})));
    }
    const glm::vec2 limits(size_.width, size_.height);
    const glm::ivec2 first(glm::ceil(glm::clamp(low - 0.5F, glm::vec2(0), limits)));
    const glm::ivec2 end(glm::ceil(glm::clamp(high - 0.5F, glm::vec2(0), limits)));
    if (first.x >= end.x || first.y >= end.y) return {};
    return {first.y / band_height, (end.y - 1) / band_height + 1};
}

/// From the view's frame to x, y and nearness.
glm::vec3 MeshRasterizer::project(const glm::vec3& point) const {
    const float nearness = is_perspective_ ? 1 / point.z : -point.z;
    return {glm::vec2(point) * (is_perspective_ ? focal_length_ * nearness : focal_length_) +
                0.5F * glm::vec2(size_.width, size_.height),
            nearness};
}

void MeshRasterizer::draw(size_t band, const Samples& samples) const {
    const int top = static_cast<int>(band) * band_height;
    const int bottom = std::min(top + band_height, size_.height);
    std::fill_n(samples.nearness, (bottom - top) * stride_of(size_), nothing);
    for (const uint32_t index : bands_[band])
        draw_instance({samples, size_, top, bottom, index, 0, instances_[index].mesh->is_closed});
}

void MeshRasterizer::draw_instance(Target target) const {
    static thread_local std::vector<glm::vec3> scratch;
    const MeshInstance& instance = instances_[target.instance];
    const ParticleMesh::Level& level = *levels_[target.instance];
    const glm::vec3 center = to_view_ * glm::vec3(Vec3(instance.position) - eye_);
    const glm::mat3 matrix = to_view_ * instance.rotation * instance.size;
    const bool needs_clipping = center.z - instance.size * instance.mesh->radius < near_;
    scratch.resize(std::max(scratch.size(), level.points.size()));
    glm::vec3* const points = scratch.data();
    for (size_t point = 0; point < level.points.size(); ++point) {
        points[point] = center + matrix * level.points[point];
        if (!needs_clipping) points[point] = project(points[point]);
    }
    if (!needs_clipping) return HWY_DYNAMIC_DISPATCH(fill_triangles)(target, points, level.triangles);
    for (const auto& [a, b, c] : level.triangles) {
        draw_clipped({points[a], points[b], points[c]}, target);
        ++target.first_triangle;
    }
}

void MeshRasterizer::draw_clipped(std::vector<glm::vec3> polygon, const Target& target) const {
    clip_polygon(polygon, [this](const glm::vec3& point) { return point.z - near_; });
    for (glm::vec3& point : polygon) point = project(point);
    for (uint32_t last = 2; last < polygon.size(); ++last) {
        const std::array<uint32_t, 3> triangle{0, last - 1, last};
        HWY_DYNAMIC_DISPATCH(fill_triangles)(target, polygon.data(), {&triangle, 1});
    }
}

}  // namespace plume
#endif
