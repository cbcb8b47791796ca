#pragma once

#include <span>
#include <string>

#include "media/output/destination.h"

namespace plume {

struct Scene;

enum class Workload { simulate, render };

/// The expected peak particle count and memory use of a render. docs/reference/limits.md has the model and its
/// accuracy.
struct ResourceEstimate {
    double particles = 0;             ///< Alive at once, averaged over seeds.
    double bytes = 0;                 ///< The peak resident size.
    double mp4_bytes = 0;             ///< The same with an MP4 as the output, if `bytes` is for an assumed PNG; else 0.
    bool ignores_collisions = false;  ///< Particles that collisions kill or spawn are not accounted for.
    bool is_bound = false;            ///< `bytes` is an upper bound: each box of gas counts as full.
    bool has_only_volumes = false;    ///< The scene has a volume and no emitter.

    /// For example "about 210,000 particles at once, and 330 MB to render".
    std::string text() const;
};

/// Analytic where the settings determine the counts, and otherwise from a trial run. No outputs stand for one PNG.
ResourceEstimate estimate_resources(const Scene& scene, std::span<const Destination> outputs = {});

/// Throws MachineError if a run up to `end_time` is certain to need more than `available_bytes`. Simulates only
/// gas, coarsely, and only if its boxes would not fit when full.
void require_enough_memory(const Scene& scene, double end_time, Workload workload, double available_bytes,
                           std::span<const Destination> outputs = {});

}  // namespace plume
