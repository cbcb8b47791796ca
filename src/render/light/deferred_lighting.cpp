#include "render/light/deferred_lighting.h"

#include "render/shaders.h"
#include "render/world/light_table.h"

namespace plume {

PooledShadow DeferredLighting::upload(const std::optional<SmokeShadow>& shadow) {
    grids_.clear();
    std::vector<PooledGrid> grids;
    for (size_t index = 0; shadow && index < shadow->sun.volumes.size(); ++index)
        grids.push_back(PooledGrid::add(shadow->sun.volumes[index], grids_));
    grids_.send();
    return {grids_.texture(), grids, shadow ? shadow->sun.to_light : glm::vec3(1),
            shadow ? shadow->multiple_scattering : 0};
}

void DeferredLighting::update(const DynamicLighting& lighting, std::optional<PooledShadow> shadow) {
    if (!shadow) shadow = upload(lighting.shadow);
    std::vector<glm::vec4> placements, extents;
    for (const PooledGrid& grid : std::span(shadow->grids).first(std::min(shadow->grids.size(), max_shadow_grids))) {
        placements.push_back(grid.placement);
        extents.push_back(grid.extent);
    }

    fires_ = light_table(lighting.fires);
    uniforms_ = camera_uniforms(lighting.view) +
                gl::Uniforms{{"fire_count", static_cast<int>(lighting.fires.size())},
                             {"fires", &*fires_},
                             {"grid_words", shadow->words},
                             {"smoke_count", static_cast<int>(extents.size())},
                             {"smoke_placements", placements},
                             {"smoke_extents", extents},
                             {"towards_sun", shadow->to_sun},
                             {"multiple_scattering", static_cast<float>(shadow->multiple_scattering)}};
}

}  // namespace plume
