#pragma once

#include "splat/atlas.h"
#include "splat/cast.h"
#include "splat/lens.h"
#include "splat/light/open_light.h"
#include "splat/light/smoke_light.h"

namespace plume {

/// Replaces each particle's colour with a function of its position, for AOVs such as depth and motion.
using Recolor = std::function<void(const Batch& batch, const Columns& places, Columns& color)>;

/// The view and the lighting with which a frame's splats are generated.
struct Easel {
    const Lens& lens;
    const OpenLight& open;
    const SmokeLight* shadowed;  ///< Null if no particle has shadows.
    const Recolor& recolor;  ///< Empty except for AOVs.

    /// Multiplies `albedo` by the light at each position. `density` is set only for a material with shadows.
    void illuminate(const Paint& paint, const Columns& places, size_t count, Columns& albedo, Column& density) const {
        if (paint.shadows && shadowed != nullptr) return shadowed->illuminate(places, count, albedo, density);
        open.illuminate(places, count, albedo);
    }
};

/// Turns one emitter's particles into splats. Its functions are called from many threads at once.
class Painter {
public:
    virtual ~Painter() = default;

    virtual size_t splats_each() const = 0;
    /// How many samples each particle adds to the density grid.
    virtual size_t motes_each() const = 0;
    /// The mean alpha over a square whose side is the particle's `size`.
    virtual float fill() const = 0;

    /// Adds the batch to the density grid, as `samples_per_particle()` chunks from `first_chunk` on. They take that
    /// many rows for each particle, from `first_row` on.
    virtual void cast_shadows(const Batch& batch, size_t first_part, size_t first_row, Density& density) const = 0;
    /// Shades and projects the batch. `rows` has a stride of `splats_per_particle()`.
    virtual void paint(const Easel& easel, const Batch& batch, const SplatRows& rows) const = 0;
};

/// For sprites and points.
std::unique_ptr<Painter> make_sprite_painter(const Cast& cast, Size frame, Atlas& atlas);
/// For lines and trails.
std::unique_ptr<Painter> make_ribbon_painter(const Cast& cast);

}  // namespace plume
