#include "preview/governor.h"

#include <algorithm>
#include <cmath>

namespace plume::preview {
namespace {

/// In pixels. A smaller frame shows too little to judge a scene by.
constexpr double fewest_rows = 240;
constexpr int coarsest_subset = 5;
/// The median over this many frames ignores outliers, such as a frame that compiled a shader.
constexpr size_t frames_to_judge = 5;
/// Hysteresis: changing level causes a stall, so a level that was too slow is not retried for this long.
constexpr int frames_of_patience = 200;

}  // namespace

Governor::Governor(bool is_software) {
    if (is_software) pixels_.level = 1;
}

Coarseness Governor::coarseness() const {
    return {std::pow(0.5, 0.5 * pixels_.level), 1U << particles_.level};
}

void Governor::note(double pixel_seconds, double particle_seconds, int height) {
    pixels_.note(pixel_seconds, static_cast<int>(2 * std::log2(std::max(height / fewest_rows, 1.0))));
    particles_.note(particle_seconds, coarsest_subset);
}

void Governor::Dial::note(double seconds, int coarsest) {
    frames_until_finer = std::max(frames_until_finer - 1, 0);
    recent.push_back(seconds);
    if (recent.size() < frames_to_judge) return;
    std::ranges::sort(recent);
    const double typical = recent[recent.size() / 2];
    recent.clear();
    if (typical > budget) {
        ++level;
        frames_until_finer = frames_of_patience;
    } else if (2 * typical < 0.8 * budget && frames_until_finer == 0) {
        --level;
    }
    level = std::clamp(level, 0, coarsest);
}

}  // namespace plume::preview
