#include "preview/player/dynamic_quality.h"

#include <algorithm>
#include <cmath>

namespace plume::preview {
namespace {

/// In pixels. A smaller frame shows too little to judge a scene by.
constexpr double min_draft_height = 240;
constexpr int max_decimation_level = 5;
/// The median over this many frames ignores outliers, such as a frame that compiled a shader.
constexpr size_t median_window_frames = 5;
/// Hysteresis: changing level causes a stall, so a level that was too slow is not retried for this long.
constexpr int cooldown_frames = 200;

}  // namespace

DynamicQuality::DynamicQuality(bool is_software) {
    if (is_software) resolution_.level = 1;
}

DraftQuality DynamicQuality::quality() const {
    return {std::pow(0.5, 0.5 * resolution_.level), 1U << particles_.level};
}

void DynamicQuality::record_frame(double pixel_seconds, double particle_seconds, int height) {
    resolution_.record_frame(pixel_seconds, static_cast<int>(2 * std::log2(std::max(height / min_draft_height, 1.0))));
    particles_.record_frame(particle_seconds, max_decimation_level);
}

void DynamicQuality::LevelController::record_frame(double seconds, int max_level) {
    cooldown = std::max(cooldown - 1, 0);
    recent_seconds.push_back(seconds);
    if (recent_seconds.size() < median_window_frames) return;
    std::ranges::sort(recent_seconds);
    const double median = recent_seconds[recent_seconds.size() / 2];
    recent_seconds.clear();
    if (median > budget_seconds) {
        ++level;
        cooldown = cooldown_frames;
    } else if (2 * median < 0.8 * budget_seconds && cooldown == 0) {
        --level;
    }
    level = std::clamp(level, 0, max_level);
}

}  // namespace plume::preview
