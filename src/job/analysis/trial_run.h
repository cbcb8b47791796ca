#pragma once

#include <functional>
#include <span>

namespace plume {

class Simulation;
struct Scene;

struct TrialFrame {
    const Simulation& simulation;
    double time;                      ///< Below 0 in the warm-up.
    std::span<const double> weights;  ///< For each emitter, how many of the scene's particles one stands for.
};

/// Runs a scene that has no mistakes with a few thousand particles and no simulated air, and passes each frame to
/// `on_frame` until that returns false. Returns whether it came to the end. It gives up where it would take long.
bool run_trial(const Scene& scene, const std::function<bool(const TrialFrame&)>& on_frame);

}  // namespace plume
