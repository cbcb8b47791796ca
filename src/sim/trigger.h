#pragma once

#include "sim/clock.h"
#include "sim/origin.h"
#include "sim/parent.h"
#include "sim/passage.h"
#include "sim/track.h"

namespace plume {

struct Setup;

/// Turns the deaths, collisions or paths of one emitter's particles into spawn events for one child emitter. A
/// `population` is a sub-emitter of itself, which respawns each particle that dies.
class Trigger {
public:
    /// `source` and `target` are indices into the setup's emitters, and are equal for a population.
    Trigger(const Setup& setup, size_t watched, size_t born);

    /// Adds to `events` the spawn events of a step that ends at `end_tick`.
    void watch(const Passage& passage, int64_t step, double end_tick, Happenings& happenings) const;

private:
    class Moments;

    void watch_deaths(const Passage& passage, Moments& moments) const;
    void watch_collisions(const Passage& passage, int64_t step, Moments& moments) const;
    void watch_paths(const Passage& passage, Moments& moments) const;

    size_t born_;
    Clock clock_;
    double start_;
    double stop_;
    Parent parent_;
    RandomKey key_;  ///< Of the target emitter.
    uint32_t population_;  ///< 0 for a child.
    double detail_;  ///< The child's detail divided by the parent's.
    Track count_;
    Track scale_;
    Track color_;
};

}  // namespace plume
