#pragma once

#include <span>

#include "sim/colliders/obstacles.h"
#include "sim/forces/actor.h"
#include "sim/source.h"

namespace plume {

/// One for each of the setup's forces.
std::vector<std::unique_ptr<Actor>> start_forces(const Setup& setup);

/// A stretch of one block's history: from a whole tick to a later one, or to an instant before the next.
struct Leg {
    int64_t from_tick;
    double to_tick;
    /// The particles that are born into the block on the way.
    uint64_t first_newborn = 0;
    size_t newborns = 0;
};

/// Takes blocks of one emitter through time. What happens to a particle never depends on its block or on the legs.
class Stepper {
public:
    Stepper(const Setup& setup, const Emitter& emitter, std::span<const std::unique_ptr<Actor>> actors,
            SceneryCache& sceneries);

    const Births& births() const { return source_.births(); }
    RandomKey key() const { return key_; }

    /// Leaves only the living in `block`, and their ages in `age`. Returns the particle-steps taken.
    uint64_t run(const Leg& leg, Block& block, Column& age) const;

private:
    struct Scratch;
    struct Influence {
        const Actor* actor;
        Track strength;
    };

    void move(int64_t step, double end_tick, bool has_newborns, Block& block, Column& age, Scratch& scratch) const;

    Clock clock_;
    RandomKey key_;
    Source source_;
    Track drag_;
    std::vector<Influence> influences_;
    bool needs_midway_ = false;
    bool needs_ages_ = false;  ///< To take a step. If not, they only tell who has died.
    Obstacles obstacles_;
};

}  // namespace plume
