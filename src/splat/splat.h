#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/large_array.h"

namespace plume {

struct DeviceParticles;

/// How a splat's coverage is computed from (u, v).
enum class Footprint : uint32_t { soft, disc, square, mask, image, ribbon };

/// A splat is a particle, or one segment of a ribbon, ready to rasterize: a screen-space parallelogram over which u and
/// v run from -1 to 1. It fills one cache line, since drawing in depth order reads splats at random.
struct alignas(64) Splat {
    glm::vec2 center;  ///< In pixels, a multiple of 1/256.
    float depth;
    float depth_fade_rate;  ///< Soft particles: 1 / the distance over which it fades in front of geometry.

    glm::vec2 u_per_pixel;
    glm::vec2 v_per_pixel;  ///< Its x is 0 for `soft` and `disc`, which are rotationally symmetric.

    glm::vec4 color;  ///< Linear and premultiplied. An additive splat has an alpha of 0.

    glm::vec2 edge_sharpness;  ///< Pixels per unit of u and of v, across the edge, for antialiasing.
    uint32_t first_image;      ///< An atlas handle in the upper 24 bits, and the `Footprint` in the lower 8.
    uint32_t second_image;     ///< A second handle, and in the lower 8 bits its blend weight in 255ths.

    Footprint footprint() const { return static_cast<Footprint>(first_image & 0xff); }
};
static_assert(sizeof(Splat) == 64);

/// A `ribbon` splat runs along v and has no images. The other seven bytes of its two image words hold these values,
/// as signed 127ths.
struct RibbonShape {
    /// Its edges are at |u| = 1 - |taper| + taper × v. The byte holds twice this. Where that is
    /// narrower than the antialiased edge, the ribbon is drawn as wide as the edge, and fainter.
    float taper;
    /// The alpha and the colour are multiplied by 1 + slope × v.
    float alpha_slope, light_slope;
    /// The colour is also multiplied by 1 + cross_slope × u + cross_curve × u².
    glm::vec3 cross_slope;
    float cross_curve;

    explicit RibbonShape(const Splat& splat)
        : taper(0.5F * snorm8(splat.first_image, 1)),
          alpha_slope(snorm8(splat.first_image, 2)),
          light_slope(snorm8(splat.first_image, 3)),
          cross_slope(snorm8(splat.second_image, 0), snorm8(splat.second_image, 1), snorm8(splat.second_image, 2)),
          cross_curve(snorm8(splat.second_image, 3)) {}

private:
    static float snorm8(uint32_t word, int index) { return static_cast<int8_t>(word >> 8 * index) * (1.F / 127); }
};

/// The pixels that a splat may touch; `right` and `bottom` are exclusive. Empty if the splat is culled.
struct PixelBox {
    uint16_t left, top, right, bottom;

    bool empty() const { return right == 0; }
};

/// A frame's splats. The arrays have a row for each sprite or segment, by emitter and then id. Some rows are unused.
struct Splats {
    LargeArray<Splat> splats;
    LargeArray<PixelBox> boxes;
    LargeArray<uint32_t> keys;  ///< The bits of the depth to sort by.
    /// If not null, the arrays are empty, and the device makes the splats from this.
    const DeviceParticles* device_particles = nullptr;
    size_t count = 0;         ///< Of rows.
    bool needs_sort = false;  ///< False if all splats are additive, and there is no volume.
    /// The rows to draw, front to back if that matters. Empty if the device is to sort them.
    std::vector<uint32_t> order;
};

}  // namespace plume
