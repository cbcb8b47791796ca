#include "raster/mesh/mesh_rasterizer.h"

#include <algorithm>
#include <cmath>

#include "core/parallel_bin.h"

#define HWY_TARGET_INCLUDE "raster/mesh/mesh_rasterizer.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The first row or column whose centre is at or after `coordinate`, within `low` to `high`.
HWY_INLINE Ints first_samples(Floats coordinate, int low, int high) {
    return hn::ConvertTo(
        int_tag, hn::Ceil(clamp(coordinate - broadcast(0.5F), static_cast<float>(low), static_cast<float>(high))));
}

/// The corners are x, y and nearness. Both triangles of an edge walk it from its upper end, so no sample falls between.
HWY_INLINE void fill_triangle(const MeshRasterizer::Target& target, uint32_t triangle, glm::vec3 a, glm::vec3 b,
                              glm::vec3 c) {
    const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (target.is_closed ? !(area < 0) : area == 0) return;  // Y is down, so a front face has a negative area
    const int first_row = hn::GetLane(first_samples(broadcast(std::min({a.y, b.y, c.y})), target.top, target.bottom));
    const int end_row = hn::GetLane(first_samples(broadcast(std::max({a.y, b.y, c.y})), target.top, target.bottom));
    if (first_row == end_row) return;
    const glm::vec2 slope = glm::vec2((b.z - a.z) * (c.y - a.y) - (c.z - a.z) * (b.y - a.y),
                                      (c.z - a.z) * (b.x - a.x) - (b.z - a.z) * (c.x - a.x)) /
                            area;
    const Floats nearest = broadcast(std::max({a.z, b.z, c.z}));
    const auto order = [](glm::vec3& upper, glm::vec3& lower) HWY_ATTR {
        const std::array ends{upper, lower};
        const size_t first = upper.y > lower.y ? 1 : 0;  // as an index, since a branch would mispredict
        upper = ends[first];
        lower = ends[1 - first];
    };
    order(a, b);
    order(b, c);
    order(a, b);

    const size_t stride = MeshRasterizer::stride_of(target.size);
    const auto [nearness, instances, triangles] = target.samples;
    for (int rows = first_row; rows < end_row; rows += lanes) {
        const Floats y = hn::ConvertTo(float_tag, hn::Iota(int_tag, rows)) + broadcast(0.5F);
        const auto edge = [y](const glm::vec3& from, const glm::vec3& to) HWY_ATTR {
            return broadcast(from.x) +
                   (y - broadcast(from.y)) * broadcast((to.x - from.x) / std::max(to.y - from.y, 1e-12F));
        };
        const Floats one = edge(a, c);
        const Floats other = hn::IfThenElse(y < broadcast(b.y), edge(a, b), edge(b, c));
        HWY_ALIGN int32_t begins[lanes], ends[lanes];
        HWY_ALIGN float at_rows[lanes];
        hn::Store(first_samples(hn::Min(one, other), 0, target.size.width), int_tag, begins);
        hn::Store(first_samples(hn::Max(one, other), 0, target.size.width), int_tag, ends);
        hn::Store(broadcast(a.z) + (y - broadcast(a.y)) * broadcast(slope.y), float_tag, at_rows);

        for (int row = 0; row < std::min<int>(end_row - rows, lanes); ++row) {
            int x = begins[row];
            do {  // an empty span changes nothing, and a test for it would mispredict
                const size_t index = (rows + row - target.top) * stride + x;
                const Ints columns = hn::Iota(int_tag, x);
                const Floats across = hn::ConvertTo(float_tag, columns) + broadcast(0.5F) - broadcast(a.x);
                const Floats value = hn::Min(broadcast(at_rows[row]) + across * broadcast(slope.x), nearest);
                const Floats before = hn::LoadU(float_tag, nearness + index);
                const Mask is_seen =
                    hn::And(hn::RebindMask(float_tag, columns < broadcast_int(ends[row])), value > before);
                hn::StoreU(hn::IfThenElse(is_seen, value, before), float_tag, nearness + index);
                if (instances == nullptr) continue;
                for (const auto& [ids, id] :
                     {std::pair{instances + index, target.instance}, {triangles + index, triangle}})
                    hn::StoreU(
                        hn::IfThenElse(hn::RebindMask(uint_tag, is_seen), broadcast_uint(id), hn::LoadU(uint_tag, ids)),
                        uint_tag, ids);
            } while ((x += lanes) < ends[row]);
        }
    }
}

void fill_triangles(const MeshRasterizer::Target& band, const glm::vec3* points,
                    std::span<const std::array<uint32_t, 3>> triangles) {
    const MeshRasterizer::Target target = band;  // a copy, which the stores cannot alias
    for (uint32_t number = target.first_triangle; const auto& [a, b, c] : triangles)
        fill_triangle(target, number++, points[a], points[b], points[c]);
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

/// Sutherland-Hodgman, against the near plane.
void MeshRasterizer::draw_clipped(const std::array<glm::vec3, 3>& corners, const Target& target) const {
    std::array<glm::vec3, 4> polygon{};
    size_t count = 0;
    for (size_t corner = 0; corner < 3; ++corner) {
        glm::vec3 from = corners[corner];
        glm::vec3 to = corners[(corner + 1) % 3];
        if (from.z >= near_) polygon[count++] = project(from);
        if ((from.z >= near_) == (to.z >= near_)) continue;
        if (from.z < near_) std::swap(from, to);  // so that both triangles of the edge get the same point
        polygon[count++] = project(glm::mix(from, to, (from.z - near_) / (from.z - to.z)));
    }
    for (uint32_t last = 2; last < count; ++last) {
        const std::array<uint32_t, 3> triangle{0, last - 1, last};
        HWY_DYNAMIC_DISPATCH(fill_triangles)(target, polygon.data(), {&triangle, 1});
    }
}

}  // namespace plume
#endif
