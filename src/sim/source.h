#pragma once

#include "sim/births.h"
#include "sim/emitter.h"
#include "sim/track.h"

namespace plume {

/// An emitter as it runs: it makes any particle from its id alone.
class Source {
public:
    Source(const Emitter& emitter, double detail, Clock clock, RandomKey key);

    const Births& births() const { return births_; }

    /// Fills `block` with the particles from `first_id` on, each as it is at the instant of its birth.
    void spawn(uint64_t first_id, size_t count, Block& block) const;

private:
    void date(uint64_t first_id, Block& block, Column& times) const;

    Births births_;
    Clock clock_;
    RandomKey key_;
    Shape shape_;
    std::optional<Cone> cone_;
    Track position_;
    Track velocity_;  ///< Or the cone's speed.
    Track life_;
    std::optional<FlickerNoise> flicker_;
};

}  // namespace plume
