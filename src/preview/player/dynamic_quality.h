#pragma once

#include <cstdint>
#include <vector>

namespace plume::preview {

/// How far a draft frame is reduced so that it draws quickly.
struct DraftQuality {
    double resolution_scale = 1;  ///< Multiplies the width and the height.
    uint32_t decimation = 1;      ///< An emitter with many particles draws one in this many.

    bool operator==(const DraftQuality&) const = default;
};

/// Dynamic resolution and particle decimation: picks the draft quality that keeps frames within their time budget.
class DynamicQuality {
public:
    explicit DynamicQuality(bool is_software);

    DraftQuality quality() const;
    /// Records the cost of a frame at the current quality, split into the time that scales with pixels and the time
    /// that scales with particles. `height` is the frame's at full resolution.
    void record_frame(double pixel_seconds, double particle_seconds, int height);

private:
    /// Raises or lowers a level to keep one cost within its budget. Each level halves the work.
    struct LevelController {
        double budget_seconds;  ///< Per frame.
        int level = 0;
        int cooldown = 0;  ///< Frames until the level may be lowered again.
        std::vector<double> recent_seconds;

        void record_frame(double seconds, int max_level);
    };

    LevelController resolution_{0.034};
    LevelController particles_{0.022};
};

}  // namespace plume::preview
