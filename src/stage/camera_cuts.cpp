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

/// An exported camera has a key in every frame, so a cut is only a move that dwarfs the one on the other side.
bool node_cuts(const Camera& camera, double time, double seconds) {
    constexpr double min_jump = 0.02;  // in radians, as the subject is seen
    const Pose now = camera.node->frame.at(time);
    const double distance = std::max(glm::distance(camera.node->subject.at(time), now.translation), 1e-3);
    const auto moved_in = [&](double interval) {
        const Pose then = camera.node->frame.at(time + interval);
        return glm::distance(then.translation, now.translation) / distance +
               glm::distance(then.rotation[0], now.rotation[0]) + glm::distance(then.rotation[2], now.rotation[2]);
    };
    return moved_in(seconds) > min_jump + min_jump_ratio * moved_in(-seconds);
}

}  // namespace

double follow_until_cut(const Camera& camera, double time, double seconds) {
    if (camera.node && node_cuts(camera, time, seconds)) return time;
    double first = std::min(time, time + seconds);
    double last = std::max(time, time + seconds);
    const Value& zoom = camera.ortho_height ? *camera.ortho_height : camera.fov;
    for (const Value* value :
         std::initializer_list<const Value*>{&camera.position, &camera.target, &zoom, &camera.roll}) {
        clip_to_shot(*value, time, std::abs(seconds), first, last);
    }
    return seconds < 0 ? first : last;
}

}  // namespace plume
