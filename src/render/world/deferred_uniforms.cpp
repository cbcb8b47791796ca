#include "render/world/deferred_uniforms.h"

#include <algorithm>

#include "render/shaders.h"
#include "render/world/light_table.h"

namespace plume {
namespace {

/// One 3D texture with the volumes on top of each other. Its axes are world X, Z and Y.
gl::Texture stack_volumes(std::span<const GridVolume> volumes) {
    glm::ivec3 size(1, 1, volumes.empty() ? 1 : 0);
    for (const GridVolume& volume : volumes) {
        const glm::ivec3 count = volume.grid.count;
        size = {std::max(size.x, count.x), std::max(size.y, count.z), size.z + count.y};
    }
    const size_t layer_size = static_cast<size_t>(size.x) * size.y;
    std::vector<float> texels(layer_size * size.z);
    float* layer = texels.data();
    for (const GridVolume& volume : volumes) {
        const glm::ivec3 count = volume.grid.count;
        const float* row = volume.values;
        for (int y = 0; y < count.y; ++y, layer += layer_size) {
            for (ptrdiff_t z = 0; z < count.z; ++z, row += count.x) std::copy_n(row, count.x, layer + z * size.x);
        }
    }
    return gl::Texture::volume(size, texels);
}

gl::Uniforms smoke_uniforms(const BeamShadow& sun) {
    std::vector<glm::vec4> lows, highs;
    int first_layer = 0;
    for (const GridVolume& volume : sun.volumes) {
        lows.emplace_back(volume.low, volume.grid.cell_size);
        highs.emplace_back(volume.high, first_layer);
        first_layer += volume.grid.count.y;
    }
    return {{"smoke_count", static_cast<int>(sun.volumes.size())},
            {"smoke_min", lows},
            {"smoke_max", highs},
            {"towards_sun", sun.to_light}};
}

}  // namespace

DeferredUniforms::DeferredUniforms(const DynamicLighting& light)
    : smoke_(stack_volumes(light.shadow ? light.shadow->sun.volumes : std::span<const GridVolume>())),
      fires_(light_table(light.fires)),
      uniforms_(smoke_uniforms(light.shadow ? light.shadow->sun : BeamShadow()) + camera_uniforms(light.view) +
                gl::Uniforms{{"fire_count", static_cast<int>(light.fires.size())},
                             {"fires", &fires_},
                             {"smoke_optical_depth", &smoke_},
                             {"multiple_scattering",
                              light.shadow ? static_cast<float>(light.shadow->multiple_scattering) : 0.F}}) {}

}  // namespace plume
