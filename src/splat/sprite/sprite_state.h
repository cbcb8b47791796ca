#pragma once

#include <atomic>

#include "sim/simulation.h"
#include "splat/appearance.h"
#include "splat/atlas/texture_atlas.h"
#include "splat/light/smoke_light.h"
#include "splat/light/unshadowed_light.h"
#include "splat/view_constants.h"

namespace plume {

class SheetFilter;

/// The values of a sprite's look, in the order of their records.
enum class SpriteValue { size, color, alpha, temperature, blackbody, angle, spin, stretch, count };

/// One emitter's particles in a frame, as little of them as its look reads, and the look itself as a table. From these
/// shaders/sprites.comp makes the same splats as the `SpriteGenerator` would.
struct SpriteState {
    /// The columns that every state has. The seed is an integer, and the others are floats.
    enum Fixed { x, y, z, age, life, seed, fixed_count };

    size_t first_row = 0;  ///< Among all of the frame's splats.
    size_t rows = 0;
    /// Column after column, each with `rows` words. A row with no particle has a negative life.
    LargeArray<uint32_t> columns;
    int column_count = 0;
    /// The first column of each group, or -1: three of velocity, the seconds of blur before and after, the least size
    /// in a sheet, and the four of `Inherited`.
    int velocity = -1, shutter = -1, sheet = -1, inherited = -1;

    /// Starts with the offset of each `SpriteValue`'s record, and that of the texture's images. shaders/value.glsl
    /// describes a record.
    std::vector<uint32_t> table;
    const Sprite* style = nullptr;
    const SpriteTexture* texture = nullptr;
    bool is_sized_in_pixels = false;
    bool is_emissive = false;
    float detail_scale = 1;
    glm::mat3 palette{1};
    float time = 0;
    uint64_t cell_key = 0;
};

/// The sprites that a frame leaves to compute shaders, with their view and their light.
struct DeviceSprites {
    std::vector<const SpriteState*> emitters;  ///< By row.
    const ViewConstants& constants;
    UnshadowedLight unshadowed;
    const SmokeLight* smoke_light;  ///< Null if no particle has shadows.
};

/// Fills a `SpriteState` in each frame.
class SpriteStateWriter {
public:
    /// What a `SpriteGenerator` is made of. It must outlive the writer.
    struct Parts {
        const Sprite& style;
        const SpriteTexture& texture;
        const Appearance& appearance;
        const ValueEvaluator &angle, &spin, &stretch;
        const SheetFilter* sheet_filter;
        bool is_sized_in_pixels;
    };
    explicit SpriteStateWriter(const Parts& parts);

    void begin(const Simulation::EmitterRange& range, size_t first_row, double half_shutter);
    /// Called from many threads at once.
    void write(const Simulation& simulation, const Simulation::Chunk& chunk);
    const SpriteState& finish();

private:
    void write_table(RandomKey key);

    Parts parts_;
    std::array<const ValueEvaluator*, static_cast<size_t>(SpriteValue::count)> values_{};
    /// For each value, the column of its curve's input, or -1. Values share one where they can.
    std::array<int, static_cast<size_t>(SpriteValue::count)> input_columns_{};
    std::vector<const ValueEvaluator*> input_readers_;  ///< For each of those columns.

    Simulation::EmitterRange range_;
    float half_shutter_ = 0;
    std::atomic<bool> has_inherited_ = false;
    SpriteState state_;
};

}  // namespace plume
