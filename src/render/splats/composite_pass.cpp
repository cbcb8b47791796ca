#include "render/splats/composite_pass.h"

#include "render/shaders.h"

namespace plume {
namespace {

gl::Uniforms fire_uniforms(std::span<const SphereLight> fires) {
    std::vector<glm::vec4> positions, intensities;
    for (const SphereLight& fire : fires) {
        positions.emplace_back(fire.position, fire.radius * fire.radius);
        intensities.emplace_back(fire.intensity, 0);
    }
    return {{"fire_count", static_cast<int>(fires.size())},
            {"fire_positions", positions},
            {"fire_intensities", intensities}};
}

}  // namespace

CompositePass::CompositePass(const RenderScene& scene)
    : background_(scene.background()),
      program_(load_program("fullscreen.vert", "composite.frag", {{"WORLD", scene.has_world()}})),
      frame_(scene.size, gl::Format::rgba16f, gl::SamplerMode::linear) {}

const gl::Texture& CompositePass::draw(const gl::Texture& splats, const gl::Uniforms& gbuffer_uniforms,
                                       const DynamicLighting& light) const {
    const LightGrid single_point_grid{.count = glm::ivec3(1)};
    const ScalarVolume zero_density(1, 0);
    const SmokeShadow shadow = light.shadow && !gbuffer_uniforms.empty()
                                   ? *light.shadow
                                   : SmokeShadow{single_point_grid, zero_density, Vec3(1.0), 0};
    const LightGrid& grid = shadow.grid;
    const auto volume = gl::Texture::volume({grid.count.x, grid.count.z, grid.count.y}, shadow.sun_optical_depth);
    const gl::Uniforms pass_uniforms{{"splats", &splats},
                                     {"background", background_},
                                     {"smoke_optical_depth", &volume},
                                     {"smoke_min", glm::vec3(grid.origin())},
                                     {"smoke_max", glm::vec3(grid.origin() + Vec3(grid.count - 1) * grid.cell_size)},
                                     {"smoke_cell_size", static_cast<float>(grid.cell_size)},
                                     {"multiple_scattering", static_cast<float>(shadow.multiple_scattering)},
                                     {"towards_sun", glm::vec3(shadow.to_sun)}};
    gl::draw({frame_.framebuffer, program_, fullscreen_,
              pass_uniforms + gbuffer_uniforms + camera_uniforms(light.view) + fire_uniforms(light.fires)});
    return frame_.texture;
}

}  // namespace plume
