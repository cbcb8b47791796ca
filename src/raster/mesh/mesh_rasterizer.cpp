#include "raster/mesh/mesh_rasterizer.h"

#include <algorithm>
#include <cmath>

namespace plume {
namespace {

/// The first row or column whose centre is at or after `coordinate`, within `low` to `high`.
int first_sample(float coordinate, int low, int high) {
    const float clamped = std::min(std::max(static_cast<float>(low), coordinate - 0.5F), static_cast<float>(high));
    const int whole = static_cast<int>(clamped);
    return whole + (static_cast<float>(whole) < clamped ? 1 : 0);
}

}  // namespace

const ParticleMesh::Level& level_in_view(const MeshInstance& instance, const View& view, float max_error) {
    const double nearest =
        std::max(view.depth_of(instance.position) - instance.size * instance.mesh->radius, view.near_depth());
    return instance.mesh->level_for(
        static_cast<float>(max_error * (view.perspective ? nearest : 1) / (view.focal_length * instance.size)));
}

/// The rows of one band, and what is being drawn into them.
struct MeshRasterizer::Target {
    float* nearness;
    Hit* hits;
    int width;
    int top;
    int bottom;
    Hit current;

    /// The corners are x, y and nearness. Both triangles of an edge walk it from its upper end, so no sample falls
    /// between.
    void fill(glm::vec3 a, glm::vec3 b, glm::vec3 c, bool is_closed) const {
        const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        if (is_closed ? !(area < 0) : area == 0) return;  // Y is down, so a front face has a negative area
        const int first_row = first_sample(std::min({a.y, b.y, c.y}), top, bottom);
        const int end_row = first_sample(std::max({a.y, b.y, c.y}), top, bottom);
        if (first_row == end_row) return;
        const glm::vec2 slope = glm::vec2((b.z - a.z) * (c.y - a.y) - (c.z - a.z) * (b.y - a.y),
                                          (c.z - a.z) * (b.x - a.x) - (b.z - a.z) * (c.x - a.x)) /
                                area;
        const float nearest = std::max({a.z, b.z, c.z});
        if (a.y > b.y) std::swap(a, b);
        if (b.y > c.y) std::swap(b, c);
        if (a.y > b.y) std::swap(a, b);
        const auto run = [](const glm::vec3& from, const glm::vec3& to) {
            return (to.x - from.x) / std::max(to.y - from.y, 1e-12F);
        };
        const glm::vec3 runs(run(a, c), run(a, b), run(b, c));
        for (int row = first_row; row < end_row; ++row) {
            const float y = static_cast<float>(row) + 0.5F;
            const float one = a.x + (y - a.y) * runs[0];
            const float other = y < b.y ? a.x + (y - a.y) * runs[1] : b.x + (y - b.y) * runs[2];
            const int end = first_sample(std::max(one, other), 0, width);
            const float at_row = a.z + (y - a.y) * slope.y;
            const ptrdiff_t offset = static_cast<ptrdiff_t>(row - top) * width;
            for (int x = first_sample(std::min(one, other), 0, width); x < end; ++x) {
                const float value = std::min(at_row + (static_cast<float>(x) + 0.5F - a.x) * slope.x, nearest);
                // Selected without a branch, which would mispredict where solids overlap.
                Hit unseen{};
                *(hits != nullptr && value > nearness[offset + x] ? hits + offset + x : &unseen) = current;
                nearness[offset + x] = std::max(nearness[offset + x], value);
            }
        }
    }
};

MeshRasterizer::MeshRasterizer(const View& view, std::span<const MeshInstance> instances, float max_error)
    : instances_(instances),
      size_(view.size),
      eye_(view.eye),
      to_view_(glm::transpose(glm::mat3(view.right, view.down, view.forward))),
      focal_length_(static_cast<float>(view.focal_length)),
      near_(static_cast<float>(view.near_depth())),
      is_perspective_(view.perspective),
      levels_(instances.size()),
      bands_(static_cast<size_t>((size_.height + band_height - 1) / band_height)) {
    for (uint32_t index = 0; index < instances.size(); ++index) {
        const MeshInstance& instance = instances[index];
        const glm::vec3 center = to_view_ * glm::vec3(Vec3(instance.position) - eye_);
        const float radius = instance.size * instance.mesh->radius;
        if (center.z + radius <= near_) continue;
        const float nearest = std::max(center.z - radius, near_);
        levels_[index] = &level_in_view(instance, view, max_error);

        // The image of the bounding sphere's box.
        glm::vec2 low(HUGE_VALF), high(-HUGE_VALF);
        for (const float depth : {nearest, center.z + radius}) {
            low = glm::min(low, glm::vec2(project({glm::vec2(center) - radius, depth})));
            high = glm::max(high, glm::vec2(project({glm::vec2(center) + radius, depth})));
        }
        const int first_row = first_sample(low.y, 0, size_.height);
        const int end_row = first_sample(high.y, 0, size_.height);
        if (first_row == end_row || first_sample(low.x, 0, size_.width) == first_sample(high.x, 0, size_.width))
            continue;
        for (int band = first_row / band_height; band <= (end_row - 1) / band_height; ++band)
            bands_[band].push_back(index);
    }
}

/// From the view's frame to x, y and nearness.
glm::vec3 MeshRasterizer::project(const glm::vec3& point) const {
    const float nearness = is_perspective_ ? 1 / point.z : -point.z;
    return {glm::vec2(point) * (is_perspective_ ? focal_length_ * nearness : focal_length_) +
                0.5F * glm::vec2(size_.width, size_.height),
            nearness};
}

void MeshRasterizer::draw(size_t band, float* nearness, Hit* hits) const {
    const int top = static_cast<int>(band) * band_height;
    Target target{nearness, hits, size_.width, top, std::min(top + band_height, size_.height), {}};
    std::fill_n(nearness, static_cast<ptrdiff_t>(target.bottom - top) * size_.width, nothing);
    for (const uint32_t index : bands_[band]) draw_instance(index, target);
}

void MeshRasterizer::draw_instance(uint32_t index, Target& target) const {
    static thread_local std::vector<glm::vec3> scratch;
    const MeshInstance& instance = instances_[index];
    const ParticleMesh::Level& level = *levels_[index];
    const glm::vec3 center = to_view_ * glm::vec3(Vec3(instance.position) - eye_);
    const glm::mat3 matrix = to_view_ * instance.rotation * instance.size;
    const bool needs_clipping = center.z - instance.size * instance.mesh->radius < near_;
    scratch.resize(std::max(scratch.size(), level.points.size()));
    glm::vec3* const points = scratch.data();
    for (size_t point = 0; point < level.points.size(); ++point) {
        points[point] = center + matrix * level.points[point];
        if (!needs_clipping) points[point] = project(points[point]);
    }
    const bool is_closed = instance.mesh->is_closed;
    target.current = {index, 0};
    for (const auto& [a, b, c] : level.triangles) {
        if (needs_clipping) {
            draw_clipped({points[a], points[b], points[c]}, is_closed, target);
        } else {
            target.fill(points[a], points[b], points[c], is_closed);
        }
        ++target.current.triangle;
    }
}

/// Sutherland-Hodgman, against the near plane.
void MeshRasterizer::draw_clipped(const std::array<glm::vec3, 3>& corners, bool is_closed, Target& target) const {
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
    for (size_t last = 2; last < count; ++last) target.fill(polygon[0], polygon[last - 1], polygon[last], is_closed);
}

}  // namespace plume
