#pragma once

#include <string>

namespace plume {

struct Scene;

enum class Work { simulate, render };

/// The expected peak particle count and memory use of a render.
struct Forecast {
    double particles = 0;  ///< Alive at once, averaged over seeds.
    double bytes = 0;  ///< Excluding the video encoders.
    bool is_rough = false;  ///< Particles that collisions kill or spawn are not accounted for.

    /// For example "about 210,000 particles at once, and 330 MB to render".
    std::string text() const;
};

/// Analytic where the settings determine the counts, and otherwise from a trial run.
Forecast forecast(const Scene& scene);

/// Throws MachineError if a run up to `end_time` is certain to need more than `available_bytes`. Never simulates.
void refuse_if_too_large(const Scene& scene, double end_time, Work work, double spare_bytes);

}  // namespace plume
