#pragma once

#include <variant>
#include <vector>

#include "core/large_array.h"
#include "splat/atlas/texture_atlas.h"
#include "splat/light/smoke_light.h"
#include "splat/light/unshadowed_light.h"
#include "splat/view_constants.h"

namespace plume {

/// The values of a look, in the order of their records.
enum class LookValue {
    size,
    color,
    alpha,
    temperature,
    blackbody,
    world_size,
    angle,
    spin,
    stretch,
    taper,
    tint,
    fade,
    count
};

/// What may be sent of a particle. Those from `position` on have a value for each vertex, of which a sprite has one.
enum class ParticleAttribute {
    age,
    life,  ///< Negative in a row that has no particle.
    seed,
    velocity,
    inherited,     ///< Red, green, blue and scale.
    sheet_size,    ///< From the `SheetFilter`.
    across,        ///< A card's first axis, or the direction of a blade's width.
    down,          ///< A card's second axis.
    flatness,      ///< 1 for a card that lies on a surface.
    path_length,   ///< Of a streak, in metres.
    position,      ///< With sway.
    lit_position,  ///< Where a trail's vertex is lit, which is before `blur_trail_head` moves it.
    lit_taper,     ///< The taper and the fade there, for the density grid.
    lit_fade,
    fraction,  ///< Of the way from the tail to the head.
    mottle,
    to_open,  ///< As in `ShutterMotion`.
    to_close,
    count
};

struct SpriteStyle {
    const Sprite& sprite;
    const SpriteTexture& texture;
    bool is_sized_in_pixels;
    float coverage;  ///< The area that it blocks, over its alpha and its squared size.
};

struct RibbonStyle {
    bool is_joined;
    bool has_tip;
    float coverage;  ///< The area that a segment blocks, over its alpha, its width and its length.
};

struct StreakStyle {
    float pixels;
    float max_gain;
    float inverse_detail;
};

/// One emitter's particles in a frame, as little of them as its look reads, and the look itself as a table. From these,
/// shaders/sprites.comp and ribbons.comp make the same splats as its `SplatGenerator` would.
struct ParticleState {
    std::variant<SpriteStyle, RibbonStyle, StreakStyle> style;
    ParticleMaterial material;
    size_t splats_per_particle = 1;
    bool is_emissive = false;
    float detail_scale = 1;
    glm::mat3 palette{1};

    size_t first_splat = 0;
    size_t rows = 0;
    float time = 0;
    uint64_t cell_key = 0;  ///< Picks a cell of a sprite sheet.

    /// Column after column, each with `rows` words. An attribute has its columns for one vertex, then for the next.
    LargeArray<uint32_t> columns;
    int column_count = 0;
    /// Starts with the offset of each `LookValue`'s record, that of the texture's images, and the first column of each
    /// `ParticleAttribute` or -1. shaders/value.glsl describes a record.
    std::vector<uint32_t> table;
};

/// What the device needs to do the work of `DensityGrid::deposit` and `SmokeLight::update`.
struct DeviceSmoke {
    const DensityGrid& density;  ///< Fitted to the particles.
    const SmokeLight& light;     ///< For its shadow maps.
    const LightingEnvironment& environment;
};

/// A frame's particles, with their view and their lights, for compute shaders.
struct DeviceParticles {
    std::vector<const ParticleState*> emitters;
    const ViewConstants& constants;
    UnshadowedLight unshadowed;
    std::optional<DeviceSmoke> smoke;  ///< Empty if no particle has shadows.
};

}  // namespace plume
