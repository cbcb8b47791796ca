#pragma once

#include "core/fields/fields.h"
#include "sim/forces/curl_noise.h"
#include "sim/particles/block.h"

namespace plume {

enum class WipeMode { release, birth };
inline constexpr std::array<std::string_view, 2> wipe_mode_names{"release", "birth"};

/// A ragged front that crosses an emitter's shape.
struct Wipe {
    WipeMode mode = WipeMode::release;
    Vec3 direction{1, 0, 0};
    double start = 0;
    double duration = 1;
    double ragged = 0.2;
    std::optional<double> size;
    std::optional<double> lasts;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
    bool holds() const { return mode == WipeMode::release; }
};

/// The run-time form of `Wipe`.
class WipeFront {
public:
    /// `shape` has the bounds of the emitter's shape. Emitters with the same shape, wipe and `key` share one front.
    WipeFront(const Wipe& wipe, const Bounds& shape, RandomKey key);

    /// The scene's time when the front reaches each of `offsets`, which are in the shape's frame.
    void find_arrivals(const Column3& offsets, size_t count, Column& arrivals) const;
    /// Holds newborn particles until then, or ends the lives of those that are born out of turn.
    void apply(const Column& arrivals, const Column& birth_times, Block& block) const;

private:
    Wipe wipe_;
    Vec3 center_;
    Vec3 gradient_;  ///< Of the fraction of the way across.
    CurlNoise noise_;
};

/// At the start of a step: gives the particles whose hold is over their velocities.
void release_due(const Column& age, Block& block);
/// Zeroes the step's duration for the others. `duration` must not be uniform.
void keep_held_still(const Column& age, const Block& block, Column& duration);

}  // namespace plume
