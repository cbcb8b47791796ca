#pragma once

#include "sim/births.h"
#include "sim/emitter.h"
#include "sim/origin.h"
#include "sim/track.h"

namespace plume {

/// Initializes an emitter's new particles. It is stateless: a particle follows from its id and its spawn event alone.
class Source {
public:
    Source(const Emitter& emitter, double detail, Clock clock, RandomKey key);

    const Births& births() const { return births_; }

    /// Fills `block` with the particles from `first_id` on, each as it is at the instant of its birth. `spawns` must
    /// cover those ids, or be empty for an emitter whose births all come from its `BirthSchedule`.
    void spawn(uint64_t first_id, size_t count, std::span<const Origin> origins, Block& block) const;

private:
    using RowOrigins = std::array<const Origin*, block_capacity>;

    void date(uint64_t first_id, Block& block, Column& times) const;
    void date(uint64_t first_id, std::span<const Origin> origins, Block& block, Column& times, RowOrigins& own) const;
    void launch(const Batch& batch, const Column& times, const Columns& normals, Columns& velocity) const;
    void turn(const Batch& batch, const Column& times, Columns& offsets, Columns& velocity) const;
    void descend(const RowOrigins& origins, Block& block) const;

    Emitter emitter_;
    Births births_;
    Clock clock_;
    RandomKey key_;
    Scatter scatter_;
    Track position_;
    Track rotation_;
    Track velocity_;  ///< The velocity, or the speed of a `VelocityCone`.
    Track life_;
    Track travel_;
    // Differentiated to get the emitter's own velocity, for `inherit`.
    Spline mean_position_;
    Spline mean_rotation_;
    std::optional<FlickerNoise> flicker_;
};

}  // namespace plume
