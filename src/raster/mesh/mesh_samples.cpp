#include "raster/mesh/mesh_samples.h"

#include <glm/gtc/packing.hpp>

namespace plume {
namespace {

View doubled(View view) {
    view.size = {2 * view.size.width, 2 * view.size.height};
    view.focal_length *= 2;
    return view;
}

/// The shading normal at a point of a triangle, on the side of the eye.
glm::vec3 facing_normal(const MeshInstance& instance, const ParticleMesh::Level& level, uint32_t triangle,
                        const glm::vec3& position, const glm::vec3& to_eye) {
    const std::array<glm::vec3, 3>& normals = level.normals[triangle];
    const bool is_flat = normals[1] == normals[0] && normals[2] == normals[0];
    if (is_flat && instance.mesh->is_closed) return instance.rotation * normals[0];

    const auto& [a, b, c] = level.triangles[triangle];
    const glm::vec3 first = level.points[b] - level.points[a];
    const glm::vec3 second = level.points[c] - level.points[a];
    const glm::vec3 area = glm::cross(first, second);
    const glm::vec3 offset = (position - instance.position) * instance.rotation / instance.size - level.points[a];
    const glm::vec2 weights =
        glm::clamp(glm::vec2(glm::dot(glm::cross(offset, second), area), glm::dot(glm::cross(first, offset), area)) /
                       (glm::dot(area, area) + 1e-30F),
                   0.F, 1.F);
    const glm::vec3 normal = glm::normalize(normals[0] * std::max(1 - weights.x - weights.y, 1e-3F) +
                                            normals[1] * weights.x + normals[2] * weights.y);
    return instance.rotation * (glm::dot(area, to_eye * instance.rotation) < 0 ? -normal : normal);
}

}  // namespace

MeshSampler::MeshSampler(std::span<const MeshInstance> instances, const View& view, const CpuGBuffer& gbuffer)
    : instances_(instances),
      view_(view),
      gbuffer_(gbuffer),
      rasterizer_(doubled(view), instances, 2 * max_mesh_error_pixels),
      stride_(MeshRasterizer::stride_of(doubled(view).size)),
      eye_(view.eye),
      right_(view.right / view.focal_length),
      down_(view.down / view.focal_length),
      forward_(view.forward) {}

MeshRasterizer::Samples MeshSampler::draw_band(size_t band) const {
    static thread_local std::vector<float> nearness;
    static thread_local std::vector<uint32_t> instances, triangles;
    nearness.resize(stride_ * MeshRasterizer::band_height);
    instances.resize(nearness.size());
    triangles.resize(nearness.size());
    const MeshRasterizer::Samples samples{nearness.data(), instances.data(), triangles.data()};
    rasterizer_.draw(band, samples);
    return samples;
}

void MeshSampler::add_point(uint32_t instance_index, uint32_t triangle, const glm::vec2& position, float depth,
                            Points& points) const {
    const MeshInstance& instance = instances_[instance_index];
    const ParticleMesh& mesh = *instance.mesh;
    const glm::vec2 offset =
        (position - 0.5F * glm::vec2(view_.size.width, view_.size.height)) * (view_.perspective ? depth : 1);
    const glm::vec3 point = eye_ + right_ * offset.x + down_ * offset.y + forward_ * depth;
    const glm::vec3 to_eye = view_.perspective ? eye_ - point : -forward_;

    const glm::uvec2 pixel(position);
    const size_t texel = size_t{pixel.y} * view_.size.width + pixel.x;
    const bool is_behind_glass = !gbuffer_.glass.empty() && depth >= gbuffer_.glass_depths[texel];

    const size_t index = points.count++;
    points.columns[index] = pixel.x;
    points.positions_and_thinness[index] = {point, mesh.is_closed ? 0 : 1};
    points.normals_and_weights[index] = {
        facing_normal(instance, rasterizer_.level_of(instance_index), triangle, point, to_eye), 0};
    points.albedos_and_gloss[index] = {instance.albedo, mesh.gloss};
    points.emissions_and_metal[index] = {instance.emission, mesh.is_metal ? 1 : 0};
    points.panes[index] =
        is_behind_glass ? glm::unpackHalf4x16(std::bit_cast<uint64_t>(gbuffer_.glass[texel])) : glm::vec4(0, 0, 0, 1);
}

void MeshSampler::sample_row(const MeshRasterizer::Samples& band, int y, Points& points,
                             std::span<glm::vec4> depth_sums) const {
    const auto width = static_cast<size_t>(view_.size.width);
    points.count = 0;
    points.columns.resize(4 * width + max_lanes);
    for (std::vector<glm::vec4>* items : {&points.positions_and_thinness, &points.normals_and_weights,
                                          &points.albedos_and_gloss, &points.emissions_and_metal, &points.panes})
        items->resize(points.columns.size());

    for (size_t x = 0; x < width; ++x) {
        const size_t first = 2 * (y % band_height * stride_ + x);
        const glm::vec3 world = gbuffer_.depths[y * width + x].unpack();
        glm::vec4 sums(0, 0, sky_depth, 0);
        size_t last = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const size_t sample = first + corner / 2 * stride_ + corner % 2;
            if (band.nearness[sample] == MeshRasterizer::nothing) continue;
            const float depth = rasterizer_.depth_of(band.nearness[sample]);
            const float weight = 0.25F * (depth < world.x ? 1 : depth < world.y ? 1 - world.z : 0);
            if (weight == 0) continue;

            if (sums.x == 0 || band.instances[sample] != band.instances[last] ||
                band.triangles[sample] != band.triangles[last]) {
                const glm::vec2 position = glm::vec2(x, y) + 0.5F * glm::vec2(corner % 2, corner / 2) + 0.25F;
                add_point(band.instances[sample], band.triangles[sample], position, depth, points);
            }
            last = sample;
            points.normals_and_weights[points.count - 1].w += weight;
            sums = {sums.x + weight, sums.y + weight * depth, std::min(sums.z, depth), std::max(sums.w, depth)};
        }
        depth_sums[x] = sums;
    }
}

}  // namespace plume
