#include "raster/volume/solid_edges.h"

#include <algorithm>
#include <cmath>

namespace plume {
namespace {

struct GBufferPixel {
    const GBufferTile* tile;
    glm::ivec2 within;

    template <size_t channels>
    float at(TilePlanes<channels> GBufferTile::*planes, size_t channel) const {
        return (tile->*planes).values[TilePlanes<channels>::index_of(within.x, within.y) + channel * microtile_pixels];
    }
    float mean_depth() const {
        const float coverage = at(&GBufferTile::depths, 2);
        return at(&GBufferTile::depths, 0) * coverage + at(&GBufferTile::depths, 1) * (1 - coverage);
    }
};

}  // namespace

void mix_edges(std::span<const EdgePixel> edges, std::span<const GBufferTile> gbuffer, Size size, glm::ivec2 origin,
               GBufferTile& tile, TilePlanes<1>& transparency_gain) {
    const int columns = (size.width + tile_width - 1) / tile_width;
    const auto pixel_at = [&](int x, int y) {
        x = std::clamp(origin.x + x, 0, size.width - 1);
        y = std::clamp(origin.y + y, 0, size.height - 1);
        return GBufferPixel{&gbuffer[y / tile_height * columns + x / tile_width], {x % tile_width, y % tile_height}};
    };
    transparency_gain.values.fill(1);
    for (const EdgePixel& edge : edges) {
        const GBufferPixel own = pixel_at(edge.x, edge.y);
        GBufferPixel nearest = own;
        for (int index = 0; index < 9; ++index) {
            const GBufferPixel neighbour = pixel_at(edge.x + index % 3 - 1, edge.y + index / 3 - 1);
            if (neighbour.mean_depth() < nearest.mean_depth()) nearest = neighbour;
        }
        const auto mixed = [&](auto planes, size_t channel) {
            return std::lerp(own.at(planes, channel), nearest.at(planes, channel), edge.share);
        };
        const auto mix_color = [&](auto planes) {
            float* pixel = &(tile.*planes).values[(tile.*planes).index_of(edge.x, edge.y)];
            for (size_t channel = 0; channel < 3; ++channel) pixel[channel * microtile_pixels] = mixed(planes, channel);
        };
        mix_color(&GBufferTile::static_and_sun_light);
        mix_color(&GBufferTile::sun_light);
        mix_color(&GBufferTile::albedo);
        if (const float transparency = own.at(&GBufferTile::static_and_sun_light, 3); transparency > 0) {
            transparency_gain.values[transparency_gain.index_of(edge.x, edge.y)] =
                mixed(&GBufferTile::static_and_sun_light, 3) / transparency;
        }
    }
}

}  // namespace plume
