#include "stage/overhead.h"

#include <algorithm>
#include <optional>

#include "core/math/spline.h"

namespace plume {
namespace {

/// Where a stay overhead begins or ends, with the image's right just outside it.
struct OverheadEdge {
    double time;
    Vec3 right;
};

/// Walks from `time`, where the camera is overhead, through `key_times` until it no longer is. Finds nothing if that
/// never happens, or only by a cut.
std::optional<OverheadEdge> find_overhead_edge(const Spline& position, const Spline& target, double time,
                                               const std::vector<double>& key_times) {
    for (const double next : key_times) {
        // Between two key times both curves are single cubics. Evaluating those gives the one-sided limit at `time`.
        const Spline::Segment& eye_cubic = position.segments()[position.segment_at(0.5 * (time + next))];
        const Spline::Segment& target_cubic = target.segments()[target.segment_at(0.5 * (time + next))];
        for (const double fraction : {0.0, 1e-4, 1e-2, 0.3, 0.7}) {
            const double at = glm::mix(time, next, fraction);
            const Vec3 eye = eye_cubic.at(at - eye_cubic.start);
            const Vec3 aim = target_cubic.at(at - target_cubic.start);
            if (is_overhead(eye, aim)) continue;
            if (fraction == 0) return std::nullopt;
            return OverheadEdge{time, glm::normalize(glm::cross(aim - eye, Vec3(0, 1, 0)))};
        }
        time = next;
    }
    return std::nullopt;
}

/// Rotates one horizontal unit vector towards another about Y, the short way.
Vec3 turn_towards(const Vec3& from, const Vec3& to, double fraction) {
    const Vec3 sum = from + to;
    const Vec3 halfway = glm::length(sum) > 1e-3 ? glm::normalize(sum) : glm::cross(Vec3(0, 1, 0), from);
    return glm::normalize(fraction < 0.5 ? glm::mix(from, halfway, 2 * fraction)
                                         : glm::mix(halfway, to, 2 * fraction - 1));
}

}  // namespace

bool is_overhead(const Vec3& eye, const Vec3& target) {
    const double horizontal = glm::length(Vec2(eye.x - target.x, eye.z - target.z));
    return horizontal <= 1e-13 * (glm::length(eye) + glm::length(target));
}

Vec3 overhead_right(const Camera& camera, double time) {
    const Spline position(camera.position);
    const Spline target(camera.target);
    std::vector<double> earlier;
    std::vector<double> later;
    for (const Spline* spline : {&position, &target}) {
        for (const Spline::Segment& segment : spline->segments()) {
            if (segment.start != time) (segment.start < time ? earlier : later).push_back(segment.start);
        }
    }
    std::ranges::sort(earlier, std::greater());
    std::ranges::sort(later);
    const std::optional<OverheadEdge> arrival = find_overhead_edge(position, target, time, earlier);
    const std::optional<OverheadEdge> departure = find_overhead_edge(position, target, time, later);
    if (!arrival) return departure ? departure->right : Vec3(1, 0, 0);
    if (!departure || departure->time <= arrival->time) return arrival->right;
    return turn_towards(arrival->right, departure->right, glm::smoothstep(arrival->time, departure->time, time));
}

}  // namespace plume
