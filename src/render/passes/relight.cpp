#include "render/passes/relight.h"

namespace plume {

Relight::Relight(const World& world, const WorldLayers* layers, const SplatMaker& maker)
    : layers_(layers),
      maker_(maker),
      background_(world.background.rgb),
      lights_(world.lights),
      casts_shadow_(layers != nullptr && maker.has_lit_particles() && largest(lights_.sun.light()) > 0) {}

Switches Relight::switches() const {
    if (layers_ == nullptr) return {};
    return {{"WORLD", 1}, {"SMOKE", casts_shadow_}, {"FIRES", maker_.fires().size()}};
}

gl::Uniforms Relight::fire_uniforms() const {
    std::vector<glm::vec4> places, lights;
    for (const Lamp& fire : maker_.fires()) {
        places.emplace_back(fire.position, fire.radius * fire.radius);
        lights.emplace_back(fire.intensity, 0);
    }
    return {{"fire_places", places}, {"fire_lights", lights}};
}

gl::Uniforms Relight::smoke_uniforms() {
    if (!casts_shadow_) return {};
    static const Volume clear_air(1, 0);
    const SmokeLight* smoke = maker_.smoke();
    const Lattice lattice = smoke != nullptr ? smoke->lattice() : Lattice{.count = glm::ivec3(1)};
    smoke_depth_ = gl::Texture::volume({lattice.count.x, lattice.count.z, lattice.count.y},
                                       smoke != nullptr ? smoke->sun_depth() : clear_air);
    const Vec3 scale = 1.0 / (Vec3(lattice.count) * lattice.cell);
    const Vec3 sunward = unit_or(lights_.sun.direction, {0, 1, 0});
    return {{"smoke_depth", &*smoke_depth_},
            {"smoke_origin", glm::vec3(lattice.origin() - 0.5 * lattice.cell)},
            {"smoke_scale", glm::vec3(scale)},
            {"smoke_margin", 0.5F / glm::vec3(lattice.count)},
            {"smoke_sunward",
             glm::vec3(glm::mix(sunward, Vec3(1e-6), glm::lessThan(glm::abs(sunward), Vec3(1e-6))) * scale)},
            {"smoke_multiple", static_cast<float>(lights_.smoke.multiple)}};
}

gl::Uniforms Relight::uniforms() {
    const gl::Uniforms camera = camera_uniforms(maker_.view());
    if (layers_ == nullptr) return camera + gl::Uniforms{{"background", glm::vec3(background_)}};
    return camera + fire_uniforms() + smoke_uniforms() +
           gl::Uniforms{{"steady", &layers_->steady},
                        {"sunlit", &layers_->sunlit},
                        {"albedo", &layers_->albedo},
                        {"shape", &layers_->shape}};
}

}  // namespace plume
