#pragma once

#include <string>

namespace plume {

struct Scene;

enum class Workload { simulate, render };

/// The expected peak particle count and memory use of a render.
struct ResourceEstimate {
    double particles = 0;             ///< Alive at once, averaged over seeds.
    double bytes = 0;                 ///< Excluding the video encoders.
    bool ignores_collisions = false;  ///< Particles that collisions kill or spawn are not accounted for.

    /// For example "about 210,000 particles at once, and 330 MB to render".
    std::string text() const;
};

/// Analytic where the settings determine the counts, and otherwise from a trial run.
ResourceEstimate estimate_resources(const Scene& scene);

/// Throws MachineError if a run up to `end_time` is certain to need more than `available_bytes`. Never simulates.
void require_enough_memory(const Scene& scene, double end_time, Workload workload, double available_bytes);

}  // namespace plume
