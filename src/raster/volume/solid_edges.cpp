#include "raster/volume/solid_edges.h"

#include <algorithm>
#include <bit>
#include <glm/gtc/packing.hpp>

namespace plume {

namespace {

glm::vec4 layer_texel(const ScratchArray<HalfPixel>& layer, size_t index) {
    return layer.empty() ? glm::vec4(0) : glm::unpackHalf4x16(std::bit_cast<uint64_t>(layer[index]));
}

glm::vec4 layer_texel(const ScratchArray<Rgb9e5>& layer, size_t index) {
    return {layer.empty() ? glm::vec3(0) : layer[index].unpack(), 0};
}

}  // namespace

void mix_edges(std::span<const EdgePixel> edges, const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin,
               GBufferTile& tile, TilePlanes<1>& transparency_gain) {
    const auto index_of = [&](int x, int y) {
        return static_cast<size_t>(std::clamp(origin.y + y, 0, size.height - 1)) * size.width +
               std::clamp(origin.x + x, 0, size.width - 1);
    };
    const auto mean_depth = [&](size_t index) {
        const glm::vec3 depths = gbuffer.depths[index].unpack();
        return depths.x * depths.z + depths.y * (1 - depths.z);
    };
    transparency_gain.values.fill(1);
    for (const EdgePixel& edge : edges) {
        const size_t own = index_of(edge.x, edge.y);
        size_t nearest = own;
        for (int index = 0; index < 9; ++index) {
            const size_t neighbour = index_of(edge.x + index % 3 - 1, edge.y + index / 3 - 1);
            if (mean_depth(neighbour) < mean_depth(nearest)) nearest = neighbour;
        }
        const auto mix_color = [&](const auto& layer, auto& planes) {
            const glm::vec4 mixed = glm::mix(layer_texel(layer, own), layer_texel(layer, nearest), edge.share);
            for (int channel = 0; channel < 3; ++channel)
                planes.values[planes.index_of(edge.x, edge.y) + channel * microtile_pixels] = mixed[channel];
            return mixed.a;
        };
        const float mixed_transparency = mix_color(gbuffer.static_light, tile.static_and_sun_light);
        if (const float transparency = layer_texel(gbuffer.static_light, own).a; transparency > 0)
            transparency_gain.values[transparency_gain.index_of(edge.x, edge.y)] = mixed_transparency / transparency;
        if (!tile.has_surfaces) continue;
        mix_color(gbuffer.sun_light, tile.sun_light);
        mix_color(gbuffer.albedo, tile.albedo);
    }
}

}  // namespace plume
