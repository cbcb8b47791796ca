#pragma once

#include "sim/simulation.h"
#include "splat/atlas/texture_atlas.h"
#include "splat/light/smoke_light.h"
#include "splat/light/unshadowed_light.h"
#include "splat/view_constants.h"
#include "stage/emitter_draw_info.h"

namespace plume {

class SheetFilter;
class StateWriter;

/// Replaces each point's colour with a function of where it is drawn, for AOVs such as depth and motion.
struct ColorOverride {
    /// `later` is where each point will be drawn `look_ahead` seconds on, by its velocity and its sway.
    std::function<void(size_t count, const Column3& positions, const Column3& later, Column3& color)> apply;
    double look_ahead = 0;
    std::vector<Vec3> emitter_colors;  ///< In place of `apply`: one colour for each emitter.
};

/// The view and the lighting with which a frame's splats are generated.
struct ShadingContext {
    const ViewConstants& constants;
    const UnshadowedLight& unshadowed;
    const SmokeLight* smoke_light;        ///< Null if no particle has shadows.
    const ColorOverride& color_override;  ///< Empty except for AOVs.
    const Simulation& simulation;

    /// Multiplies `albedo` by the light at each position. `density` is set only for a material with shadows.
    void illuminate(const ParticleMaterial& material, const Column3& positions, size_t count, Column3& albedo,
                    Column& density) const {
        if (material.shadows && smoke_light != nullptr)
            return smoke_light->illuminate(positions, count, albedo, density);
        unshadowed.illuminate(positions, count, albedo);
    }
};

/// Turns one emitter's particles into splats. Its functions are called from many threads at once.
class SplatGenerator {
public:
    virtual ~SplatGenerator() = default;

    virtual size_t splats_per_particle() const = 0;
    /// How many samples each particle adds to the density grid.
    virtual size_t samples_per_particle() const = 0;
    /// The mean alpha over a square whose side is the particle's `size`.
    virtual float mean_alpha() const = 0;
    /// If not null, it must be given all of the emitter's blocks before `generate`.
    virtual SheetFilter* sheet_filter() { return nullptr; }

    /// For a compute shader that takes the place of `generate`: the writer, and the call that poses a chunk into it.
    virtual StateWriter& state_writer() = 0;
    virtual void write_state(const ShadingContext& context, const Simulation::Chunk& chunk) = 0;

    /// Adds the batch to the density grid, as `samples_per_particle()` chunks from `first_chunk` on. They take that
    /// many rows for each particle, from `first_row` on.
    virtual void add_density(const ParticleBatch& batch, size_t first_chunk, size_t first_row,
                             DensityGrid& density) const = 0;
    /// Shades and projects the chunk. `rows` has a stride of `splats_per_particle()`.
    virtual void generate(const ShadingContext& context, const Simulation::Chunk& chunk,
                          const SplatOutput& rows) const = 0;
};

/// For sprites and points.
std::unique_ptr<SplatGenerator> make_sprite_generator(const EmitterDrawInfo& info, Size frame, TextureAtlas& atlas);
/// For lines and trails.
std::unique_ptr<SplatGenerator> make_ribbon_generator(const EmitterDrawInfo& info, bool has_motion_blur);
std::unique_ptr<SplatGenerator> make_streak_generator(const EmitterDrawInfo& info);

}  // namespace plume
