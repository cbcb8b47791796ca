#include "raster/mesh/mesh_shadow.h"

#include "core/parallel.h"

namespace plume {

std::optional<MeshShadowFit> fit_mesh_shadow(std::span<const MeshInstance> instances, const View& view,
                                             const Sun& sun) {
    if (max_component(sun.irradiance()) <= 0) return std::nullopt;
    const Vec3 to_sun = sun.unit_direction();
    constexpr double reach_in_views = 3;
    View light = view;
    light.forward = -to_sun;
    light.right = tangent_to(to_sun);
    light.down = glm::cross(light.forward, light.right);
    light.perspective = false;
    const Rotation axes(light.right, light.down, light.forward);

    // A stray particle must not thin out the texels of the rest.
    const double view_height = view.height_at(view.target_depth);
    const Vec3 target = view.target() * axes;
    const double reach = reach_in_views * std::max(view_height, view_height * view.size.width / view.size.height);
    const auto bounds_if_near = [&](size_t index) {
        const MeshInstance& instance = instances[index];
        const Vec3 center = Vec3(instance.position) * axes;
        const double radius = instance.size * instance.mesh->radius;
        const bool is_near = glm::distance(Vec2(center), Vec2(target)) < reach + radius;
        return is_near ? Bounds{center - radius, center + radius} : Bounds{};
    };
    const Bounds bounds =
        parallel_reduce(instances.size(), Bounds{}, bounds_if_near, [](Bounds all, const Bounds& other) {
            all.grow(other);
            return all;
        });
    if (bounds.empty()) return std::nullopt;

    // Texels come in steps of size, on a grid that is fixed in the world, so that a still shadow does not crawl.
    const double finest = view_height / view.size.height;
    double texel = finest;
    while (std::max(bounds.size().x, bounds.size().y) > texel * (MeshShadowFit::max_side - 4))
        texel *= std::numbers::sqrt2;
    const Vec2 low = glm::floor(Vec2(bounds.min) / texel) - 1.0;
    const Vec2 extent = glm::ceil(Vec2(bounds.max) / texel) + 1.0 - low;
    light.size = {static_cast<int>(extent.x), static_cast<int>(extent.y)};
    light.focal_length = 1 / texel;
    light.eye = axes * Vec3((low + 0.5 * extent) * texel, bounds.min.z - view_height);
    return MeshShadowFit{light, axes * Vec3((low + 0.5) * texel, bounds.min.z - view_height),
                         glm::transpose(glm::mat3(light.right / texel, light.down / texel, to_sun)),
                         bounds.size().z + 2 * view_height};
}

void draw_mesh_shadow(std::span<const MeshInstance> instances, const MeshShadowFit& fit, LargeArray<float>& nearness) {
    const size_t stride = MeshRasterizer::stride_of(fit.light.size);
    grow_discarding(nearness, stride * fit.light.size.height);
    const MeshRasterizer rasterizer(fit.light, instances, MeshShadowFit::max_error_texels);
    parallel_for(rasterizer.band_count(),
                 [&](size_t band) { rasterizer.draw(band, {&nearness[band * MeshRasterizer::band_height * stride]}); });
}

}  // namespace plume
