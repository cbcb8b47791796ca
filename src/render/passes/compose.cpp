#include "render/passes/compose.h"

#include "render/shaders.h"

namespace plume {
namespace {

gl::Uniforms fire_uniforms(std::span<const Lamp> fires) {
    std::vector<glm::vec4> places, lights;
    for (const Lamp& fire : fires) {
        places.emplace_back(fire.position, fire.radius * fire.radius);
        lights.emplace_back(fire.intensity, 0);
    }
    return {{"fire_count", static_cast<int>(fires.size())}, {"fire_positions", places}, {"fire_intensities", lights}};
}

}  // namespace

ComposePass::ComposePass(const Staging& staging)
    : background_(staging.background()),
      program_(load_program("fullscreen.vert", "composite.frag", {{"WORLD", staging.has_world()}})),
      frame_(staging.size, gl::Format::rgba16f, gl::Sampling::linear) {}

const gl::Texture& ComposePass::draw(const gl::Texture& splats, const gl::Uniforms& world,
                                     const WorldLight& light) const {
    const Lattice point{.count = glm::ivec3(1)};
    const Volume clear_air(1, 0);
    const SmokeShadow shadow =
        light.shadow && !world.empty() ? *light.shadow : SmokeShadow{point, clear_air, Vec3(1.0), 0};
    const Lattice& lattice = shadow.lattice;
    const auto volume = gl::Texture::volume({lattice.count.x, lattice.count.z, lattice.count.y}, shadow.sun_depth);
    const gl::Uniforms own{{"splats", &splats},
                           {"background", background_},
                           {"smoke_optical_depth", &volume},
                           {"smoke_min", glm::vec3(lattice.origin())},
                           {"smoke_max", glm::vec3(lattice.origin() + Vec3(lattice.count - 1) * lattice.cell)},
                           {"smoke_cell_size", static_cast<float>(lattice.cell)},
                           {"multiple_scattering", static_cast<float>(shadow.multiple)},
                           {"towards_sun", glm::vec3(shadow.towards_sun)}};
    gl::draw(
        {frame_.target, program_, screen_, own + world + camera_uniforms(light.view) + fire_uniforms(light.fires)});
    return frame_.texture;
}

}  // namespace plume
