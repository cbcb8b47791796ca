#include "render/world/light_table.h"

namespace plume {

std::vector<glm::vec4> sphere_light_texels(std::span<const SphereLight> lights) {
    std::vector<glm::vec4> texels;
    for (const SphereLight& light : lights) {
        texels.emplace_back(light.position, light.radius * light.radius);
        texels.emplace_back(light.intensity, 0);
    }
    return texels;
}

gl::Texture light_table(std::span<const SphereLight> lights) {
    std::vector<glm::vec4> texels = sphere_light_texels(lights);
    if (texels.empty()) texels.assign(2, glm::vec4(0));
    gl::Texture table({2, static_cast<int>(texels.size() / 2)}, gl::Format::rgba32f);
    table.upload(texels);
    return table;
}

}  // namespace plume
