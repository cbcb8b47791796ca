#pragma once

#include <span>

#include "sim/colliders/obstacles.h"
#include "sim/forces/actor.h"
#include "sim/forces/region.h"
#include "sim/source.h"
#include "sim/trigger.h"

namespace plume {

/// A force's name, or else its type and its index among forces of that type. It keys the force's random numbers, so
/// adding a force of another type changes nothing.
std::string label_of(const Setup& setup, size_t index);

/// One force field for each of the setup's forces, in order.
std::vector<std::unique_ptr<Actor>> start_forces(const Setup& setup);

/// The steps that one block takes in one go: from a whole tick to a later one, or to an instant before the next.
struct Leg {
    int64_t from_tick;
    double to_tick;
    /// The particles that are born into the block during the range.
    uint64_t first_newborn = 0;
    size_t newborns = 0;
};

/// Advances blocks of one emitter: spawns, applies forces, integrates, collides and removes the dead. A particle's
/// result never depends on which block it is in, or on how time is cut into ranges.
class Stepper {
public:
    /// `emitter` is an index into the setup's emitters.
    Stepper(const Setup& setup, size_t emitter, std::span<const std::unique_ptr<Actor>> actors,
            SceneryCache& sceneries);

    const Births& births() const { return source_.births(); }
    RandomKey key() const { return key_; }
    /// Whether its particles cause births, of children or of a population's replacements.
    bool has_triggers() const { return !triggers_.empty(); }
    /// Makes `run` fill `StepEvents::landings`.
    void keep_landings() { keeps_landings_ = true; }

    /// Leaves only live particles in `block`, and their ages in `age`. `spawns` are as for `Spawner::spawn`.
    void run(const Leg& leg, std::span<const Origin> origins, Block& block, Column& age, Happenings& happenings) const;

    /// The air's velocity at each position, for a particle at rest there in the middle of its life.
    std::vector<Vec3> air_at(std::span<const Vec3> places, double tick) const;

private:
    struct Scratch;
    /// A force field that affects this emitter, with its strength and region.
    struct Influence {
        const Actor* actor;
        Track strength;
        std::optional<Region> region;
    };
    /// A whole step, or its first part up to `end_tick`.
    struct Slice {
        int64_t step;
        double end_tick;
        bool has_newborns;
    };

    bool is_watched() const { return history_ || has_triggers(); }
    bool measure(const Slice& slice, const Block& block, const Column& age, Scratch& scratch) const;
    void gather_pushes(const Slice& slice, const Batch& batch, Scratch& scratch) const;
    void move(const Slice& slice, Block& block, const Column& age, Scratch& scratch, Happenings& happenings) const;
    void witness(const Slice& slice, const Passage& passage, Block& block, Happenings& happenings) const;

    Clock clock_;
    RandomKey key_;
    Source source_;
    Track drag_;
    std::vector<Influence> influences_;
    std::vector<Trigger> triggers_;
    std::optional<History> history_;
    std::optional<Wrap> wrap_;
    bool needs_midway_ = false;
    bool needs_ages_ = false;  ///< Whether a step reads ages. If not, they are only needed to find the dead.
    bool keeps_landings_ = false;
    Obstacles obstacles_;
};

}  // namespace plume
