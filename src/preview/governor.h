#pragma once

#include <cstdint>
#include <vector>

namespace plume::preview {

/// How far a draft frame is reduced so that it draws quickly.
struct Coarseness {
    double scale = 1;  ///< Multiplies the width and the height.
    uint32_t one_in = 1;  ///< An emitter with many particles draws one in this many.

    bool operator==(const Coarseness&) const = default;
};

/// Dynamic resolution and particle decimation: picks the draft quality that keeps frames within their time budget.
class Governor {
public:
    explicit Governor(bool is_software);

    Coarseness coarseness() const;
    /// Records the cost of a frame at the current quality, split into the time that scales with pixels and the time
    /// that scales with particles. `height` is the frame's at full resolution.
    void note(double pixel_seconds, double particle_seconds, int height);

private:
    /// Raises or lowers a level to keep one cost within its budget. Each level halves the work.
    struct Dial {
        double budget;  ///< Per frame.
        int level = 0;
        int frames_until_finer = 0;  ///< Frames until the level may be lowered again.
        std::vector<double> recent;

        void note(double seconds, int coarsest);
    };

    Dial pixels_{0.034};
    Dial particles_{0.022};
};

}  // namespace plume::preview
