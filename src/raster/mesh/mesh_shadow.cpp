#include "raster/mesh/mesh_shadow.h"

#include "core/parallel.h"

namespace plume {

std::optional<MeshShadowFit> fit_mesh_shadow(std::span<const MeshInstance> instances, const View& view,
                                             const Vec3& to_sun) {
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
    Bounds bounds;
    for (const MeshInstance& instance : instances) {
        const Vec3 center = Vec3(instance.position) * axes;
        const double radius = instance.size * instance.mesh->radius;
        if (glm::distance(Vec2(center), Vec2(target)) < reach + radius)
            bounds.grow(Bounds{center - radius, center + radius});
    }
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

void MeshShadow::draw(std::span<const MeshInstance> instances, const View& view, const Vec3& to_sun) {
    fit_ = fit_mesh_shadow(instances, view, to_sun);
    if (!fit_) return;
    const Size size = fit_->light.size;
    nearness_.resize(std::max(nearness_.size(), size.area()));
    const MeshRasterizer rasterizer(fit_->light, instances, MeshShadowFit::max_error_texels);
    parallel_for(rasterizer.band_count(), [&](size_t band) {
        rasterizer.draw(band, &nearness_[band * MeshRasterizer::band_height * size.width], nullptr);
    });
}

float MeshShadow::visibility(const glm::vec3& point) const {
    if (!fit_) return 1;
    const Size size = fit_->light.size;
    const glm::vec3 at = fit_->to_map * (point - fit_->origin);
    if (!(at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(size.width - 1) &&
          at.y < static_cast<float>(size.height - 1)))
        return 1;
    const glm::ivec2 texel(at);
    const glm::vec2 weight = glm::vec2(at) - glm::vec2(texel);
    const float* corner = &nearness_[static_cast<size_t>(texel.y) * size.width + texel.x];
    const auto lit = [&](int offset) { return corner[offset] <= at.z ? 1.F : 0.F; };
    return glm::mix(glm::mix(lit(0), lit(1), weight.x), glm::mix(lit(size.width), lit(size.width + 1), weight.x),
                    weight.y);
}

}  // namespace plume
