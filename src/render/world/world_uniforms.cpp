#include "render/world/world_uniforms.h"

#include <glm/trigonometric.hpp>

namespace plume {
namespace {

gl::Uniforms light_uniforms(const World& world) {
    const Lights& lights = world.lights;
    std::vector<glm::vec4> harmonics;
    if (const PanoramaLight* panorama = world.panorama_light()) {
        for (const Vec3& coefficient : panorama->harmonics) harmonics.emplace_back(coefficient, 0);
    }
    return {{"towards_sun", glm::vec3(lights.sun.unit_direction())},
            {"sun_irradiance", glm::vec3(lights.sun.irradiance())},
            {"sky_irradiance", glm::vec3(lights.sky.rgb)},
            {"bounce_irradiance", glm::vec3(world.bounce_light())},
            {"snow_color", glm::vec3(world.snow.value_or(SnowMaterial{}).color.rgb)},
            {"harmonics", harmonics}};
}

gl::Uniforms atmosphere_uniforms(const World& world) {
    const Sky sky = world.sky.value_or(Sky{.zenith = world.background, .horizon = world.background});
    const Hills hills = sky.hills.value_or(Hills{});
    return {{"zenith", glm::vec3(sky.zenith.rgb)},
            {"horizon", glm::vec3(sky.horizon.rgb)},
            {"panorama_turns", static_cast<float>(glm::fract(sky.rotation / 360))},
            {"panorama_intensity", static_cast<float>(sky.intensity)},
            {"clouds", static_cast<float>(sky.clouds)},
            {"cloud_color", glm::vec3(sky.cloud_color.rgb)},
            {"stars", static_cast<float>(sky.stars)},
            {"hill_height", glm::radians(static_cast<float>(hills.height))},
            {"hill_color", glm::vec3(hills.color.rgb)},
            {"tree_height", glm::radians(static_cast<float>(hills.trees))},
            {"haze_extinction", world.haze ? static_cast<float>(1 / world.haze->distance) : 0.F},
            {"haze_color", glm::vec3(world.haze_color())}};
}

}  // namespace

gl::Uniforms lamp_uniforms(const Lights& lights) {
    const std::vector<Hearth> hearths = lights.hearths();
    return {{"point_light_count", static_cast<int>(lights.points.size())},
            {"hearth", hearths.empty() ? glm::vec4(0) : glm::vec4(hearths[0].position, 1 / hearths[0].radius)}};
}

gl::Uniforms world_uniforms(const RenderScene& scene) {
    return light_uniforms(scene.world) + atmosphere_uniforms(scene.world) +
           gl::Uniforms{{"gain", static_cast<float>(scene.post.gain())}};
}

}  // namespace plume
