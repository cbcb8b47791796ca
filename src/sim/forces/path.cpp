#include "sim/forces/path.h"

#include <fmt/core.h>

#include "geometry/bvh.h"
#include "geometry/triangle.h"
#include "sim/forces/damped_spring.h"

namespace plume {
namespace {

/// A Catmull-Rom spline through the points, as a polyline.
std::vector<Vec3> flatten_path(const Path& path) {
    constexpr int pieces = 12;
    const auto count = std::ssize(path.points);
    const auto point = [&](ptrdiff_t index) {
        return path.points[path.closed ? (index + count) % count : std::clamp<ptrdiff_t>(index, 0, count - 1)];
    };
    std::vector<Vec3> line{point(0)};
    for (ptrdiff_t span = 0; span < count - (path.closed ? 0 : 1); ++span) {
        const Vec3 chord = point(span + 1) - point(span);
        // No tangent is longer than its chord by much, or a short span beside a long one would loop.
        const auto tangent = [&](ptrdiff_t index) {
            const Vec3 across = point(index + 1) - point(index - 1);
            const bool is_end = !path.closed && (index == 0 || index == count - 1);
            return is_end ? chord : normalize_or(across, Vec3(0.0)) * 1.1 * glm::length(chord);
        };
        for (int piece = 1; piece <= pieces; ++piece) {
            const double t = static_cast<double>(piece) / pieces;
            line.push_back(point(span) + t * t * (3 - 2 * t) * chord +
                           t * (1 - t) * ((1 - t) * tangent(span) - t * tangent(span + 1)));
        }
    }
    return line;
}

std::vector<Bounds> segment_boxes(std::span<const Vec3> line) {
    std::vector<Bounds> boxes;
    for (size_t end = 1; end < line.size(); ++end)
        boxes.push_back({glm::min(line[end - 1], line[end]), glm::max(line[end - 1], line[end])});
    return boxes;
}

class PathField final : public ForceField {
public:
    explicit PathField(const Path& path) : path_(path), line_(flatten_path(path)), tree_(segment_boxes(line_)) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        static thread_local Column3 directions;
        static thread_local Column radii;
        const Rng rng = input.batch.rng() / "path";
        rng.uniform_cone({0, 1, 0}, 180, directions);
        (rng / "radius").uniform(radii);
        for (Column& axis : accumulator.acceleration) expand_uniform(axis, rng.count);
        for (size_t row = 0; row < rng.count; ++row) {
            if (strength[row] <= 0) continue;
            const Vec3 position = input.midpoints.at(row) - directions.at(row) * (path_.radius * radii[row]);
            const Vec3 steer = steering(position, input.velocities().at(row), strength[row], input.step_seconds);
            accumulator.acceleration.set(row, accumulator.acceleration.at(row) + steer);
        }
    }

    bool reads_velocities() const override { return true; }

private:
    Vec3 steering(const Vec3& position, const Vec3& velocity, double strength, double seconds) const {
        size_t segment = 0;
        Vec3 nearest = line_.front();
        double distance = infinity;
        tree_.visit_near(position, distance, [&](uint32_t index) {
            const Vec3 candidate = closest_on_segment(line_[index], line_[index + 1], position);
            if (glm::distance(candidate, position) >= distance) return;
            distance = glm::distance(candidate, position);
            nearest = candidate;
            segment = index;
        });
        const size_t last = line_.size() - 2;
        const Vec3 tangent = tangent_of(segment);
        if (!path_.closed && segment == last && glm::dot(position - line_.back(), tangent) > 0) return Vec3(0.0);
        // The centripetal acceleration is supplied, or particles would swing wide in each bend.
        const Vec3 turn = tangent_of(segment < last ? segment + 1 : path_.closed ? 0 : last) - tangent;
        const Vec3 curvature =
            turn / std::max(glm::distance(line_[segment], line_[segment + 1]), path_.speed * seconds + 1e-12);
        const double speed = glm::dot(velocity, tangent);
        const Vec3 centripetal =
            curvature * std::min(speed * speed, path_.speed * path_.speed) * std::min(strength, 1.0);
        return centripetal + damped_spring(path_.stiffness * strength, seconds, position - nearest,
                                           velocity + 0.5 * seconds * centripetal - path_.speed * tangent);
    }

    Vec3 tangent_of(size_t segment) const { return normalize_or(line_[segment + 1] - line_[segment], Vec3(0.0)); }

    Path path_;
    std::vector<Vec3> line_;
    Bvh tree_;
};

}  // namespace

void Path::check(Diagnostics& diagnostics) const {
    for (size_t index = 0; index + (closed ? 0 : 1) < points.size(); ++index) {
        if (glm::distance(points[index], points[(index + 1) % points.size()]) > 1e-9) continue;
        if (index + 1 < points.size()) {
            diagnostics.error(fmt::format("points[{}]", index + 1), "repeats the point before it; remove one");
        } else {
            diagnostics.error(fmt::format("points[{}]", index),
                              "repeats the first point; remove it, since `closed` joins the ends");
        }
    }
}

std::unique_ptr<ForceField> Path::create_field(const ForceContext& /*context*/) const {
    return std::make_unique<PathField>(*this);
}

}  // namespace plume
