#include "stage/camera_cuts.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/math/spline.h"

namespace plume {
namespace {

/// How many times the movement around it a jump must be, to count as a cut.
constexpr double min_jump_ratio = 4;

/// Narrows the interval from `first` to `last`, which contains `time`, to the shot that `time` is in.
void clip_to_shot(const Value& value, double time, double reach, double& first, double& last) {
    if (!value.curve) return;
    const std::vector<CurveKey>& keys = value.curve->keys;
    const bool is_stepped = value.curve->interpolate == Interpolation::step;
    std::optional<Spline> spline;
    for (size_t index = 1; index < keys.size(); ++index) {
        const double end = keys[index].x;
        const double start = is_stepped ? std::nextafter(end, -infinity) : keys[index - 1].x;
        if (end <= first || start >= last || keys[index].value == keys[index - 1].value) continue;
        if (!is_stepped) {
            if (end - start > reach / 2) continue;
            if (!spline) spline.emplace(value);
            const auto moved = [&](double from, double to) { return glm::distance(spline->at(from), spline->at(to)); };
            if (moved(start, end) <= min_jump_ratio * (moved(start - reach, start) + moved(end, end + reach))) continue;
        }
        if (start < time) first = std::max(first, std::min(end, time));
        if (end > time) last = std::min(last, std::max(start, time));
    }
}

}  // namespace

double follow_until_cut(const Camera& camera, double time, double seconds) {
    double first = std::min(time, time + seconds);
    double last = std::max(time, time + seconds);
    const Value& zoom = camera.ortho_height ? *camera.ortho_height : camera.fov;
    for (const Value* value : std::initializer_list<const Value*>{&camera.position, &camera.target, &zoom}) {
        clip_to_shot(*value, time, std::abs(seconds), first, last);
    }
    return seconds < 0 ? first : last;
}

}  // namespace plume
