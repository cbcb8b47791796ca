#include "sim/collide/deforming/swept_mesh.h"

namespace plume {
namespace {

/// In barycentric units. Triangles overlap by this much, so that their seams are tight.
constexpr double seam_tolerance = 1e-7;

/// A point's height over a triangle's plane, times twice the triangle's area, while all four points move in straight
/// lines (Provot 1997). It is a cubic in Bernstein form, whose ends are exact: the side on which one sweep ends is the
/// side on which the next begins.
struct HeightCubic {
    std::array<double, 4> control;

    HeightCubic(const Triangle& first, const Vec3& from, const Triangle& second, const Vec3& to) {
        const Vec3 start_normal = area_vector(first);
        const Vec3 end_normal = area_vector(second);
        const Vec3 mixed = glm::cross(first[1] - first[0], second[2] - second[0]) +
                           glm::cross(second[1] - second[0], first[2] - first[0]);
        const Vec3 start = from - first[0];
        const Vec3 end = to - second[0];
        control = {glm::dot(start, start_normal), (glm::dot(end, start_normal) + glm::dot(start, mixed)) / 3,
                   (glm::dot(start, end_normal) + glm::dot(end, mixed)) / 3, glm::dot(end, end_normal)};
    }

    bool keeps_its_sign() const { return std::ranges::min(control) >= 0 || std::ranges::max(control) < 0; }
    double at(double t) const {
        const double s = 1 - t;
        return s * s * (s * control[0] + 3 * t * control[1]) + t * t * (3 * s * control[2] + t * control[3]);
    }
    double slope_at(double t) const {
        const double s = 1 - t;
        return 3 * (s * s * (control[1] - control[0]) + 2 * s * t * (control[2] - control[1]) +
                    t * t * (control[3] - control[2]));
    }

    /// 0, the two extrema and 1, in order. It is monotonic between each and the next.
    std::array<double, 4> monotonic_pieces() const {
        const double c = control[1] - control[0];
        const double b = control[2] - control[1] - c;
        const double a = control[3] - control[2] - c - 2 * b;
        const double discriminant = b * b - a * c;
        if (!(discriminant > 0)) return {0, 0, 0, 1};
        const double q = -(b + std::copysign(std::sqrt(discriminant), b));
        const double one = a != 0 ? std::clamp(q / a, 0.0, 1.0) : 0;
        const double other = std::clamp(c / q, 0.0, 1.0);
        return {0, std::min(one, other), std::max(one, other), 1};
    }

    /// Newton's method, kept within the bracket by bisection.
    double root_between(double low, double high) const {
        constexpr int max_iterations = 60;
        const bool starts_in_front = at(low) >= 0;
        double t = low + (high - low) * at(low) / (at(low) - at(high));
        for (int iteration = 0; iteration < max_iterations; ++iteration) {
            const double value = at(t);
            ((value >= 0) == starts_in_front ? low : high) = t;
            const double next = t - value / slope_at(t);
            if (value == 0 || std::abs(next - t) < 1e-13) break;
            t = next > low && next < high ? next : 0.5 * (low + high);
        }
        return t;
    }
};

}  // namespace

/// Calls `visit(row, mask)` with the cells that the box overlaps, until it returns true.
template <class Visit>
bool SweptMesh::any_row_in(const Bounds& box, const Visit& visit) const {
    const auto cell_of = [&](const Vec3& point) {
        return glm::ivec3(glm::clamp((point - bounds().min) * cells_per_metre_, 0.0, grid_side - 1.0));
    };
    const glm::ivec3 low = cell_of(box.min);
    const glm::ivec3 high = cell_of(box.max);
    const uint64_t mask = ~uint64_t{0} << low.x & ~uint64_t{0} >> (grid_side - 1 - high.x);
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            if (visit(z * grid_side + y, mask)) return true;
        }
    }
    return false;
}

SweptMesh::SweptMesh(std::shared_ptr<const Topology> topology, std::vector<Vec3> from, std::vector<Vec3> to,
                     TimeRange interval, const Bvh* tree)
    : topology_(std::move(topology)),
      from_(std::move(from)),
      to_(std::move(to)),
      interval_(interval),
      occupancy_(size_t{grid_side} * grid_side) {
    std::vector<Bounds> boxes(triangle_count());
    for (size_t index = 0; index < boxes.size(); ++index) {
        Bounds& box = boxes[index];
        for (const uint32_t vertex : topology_->triangles[index]) {
            box.grow(from_[vertex]);
            box.grow(to_[vertex]);
        }
        box = box.padded(4 * seam_tolerance * max_component(box.size()));
    }
    if (tree != nullptr) {
        tree_.emplace(*tree).refit(boxes);
    } else {
        tree_.emplace(boxes);
    }
    cells_per_metre_ = grid_side / std::max(max_component(bounds().size()), 1e-30);
    for (const Bounds& box : boxes) {
        any_row_in(box, [this](int row, uint64_t mask) {
            occupancy_[row] |= mask;
            return false;
        });
    }
}

double SweptMesh::fraction_of(double time) const {
    const double fraction = (time - interval_.first) / seconds();
    return fraction < 1e-9 ? 0 : fraction > 1 - 1e-9 ? 1 : fraction;
}

Triangle SweptMesh::triangle(size_t index, double fraction) const {
    const auto corner = [&](uint32_t vertex) { return from_[vertex] * (1 - fraction) + to_[vertex] * fraction; };
    const auto& [a, b, c] = topology_->triangles[index];
    return {corner(a), corner(b), corner(c)};
}

bool SweptMesh::may_touch(const Bounds& box) const {
    return boxes_overlap(box, bounds()) &&
           any_row_in(box, [this](int row, uint64_t mask) { return (occupancy_[row] & mask) != 0; });
}

std::optional<SweptMesh::Hit> SweptMesh::first_hit(const Waypoint& from, const Waypoint& to) const {
    std::optional<Hit> first;
    double max_progress = 1;
    const Bounds chord{glm::min(from.position, to.position), glm::max(from.position, to.position)};
    tree_->visit_overlapping(chord.padded(1e-9), [&](uint32_t index) {
        const HeightCubic height(triangle(index, from.fraction), from.position, triangle(index, to.fraction),
                                 to.position);
        if (height.keeps_its_sign()) return;
        const std::array<double, 4> pieces = height.monotonic_pieces();
        for (size_t piece = 0; piece < 3 && pieces[piece] <= max_progress; ++piece) {
            const bool is_in_front = height.at(pieces[piece]) >= 0;
            if (is_in_front == (height.at(pieces[piece + 1]) >= 0)) continue;
            const double progress = height.root_between(pieces[piece], pieces[piece + 1]);
            if (progress > max_progress) return;
            const Waypoint crossing = from.towards(to, progress);
            const std::optional<Vec3> weights =
                barycentric_weights(triangle(index, crossing.fraction), crossing.position);
            if (!weights || max_component(-*weights) > seam_tolerance) continue;
            first = {{index, *weights, is_in_front ? 1.0 : -1.0}, progress};
            max_progress = progress;
            return;
        }
    });
    return first;
}

std::optional<SweptMesh::Anchor> SweptMesh::closest(const Waypoint& point, double max_distance) const {
    std::optional<uint32_t> nearest;
    Vec3 nearest_point(0.0);
    tree_->visit_near(point.position, max_distance, [&](uint32_t index) {
        const Vec3 candidate = closest_on_triangle(triangle(index, point.fraction), point.position);
        if (squared_length(candidate - point.position) >= max_distance * max_distance) return;
        max_distance = glm::distance(candidate, point.position);
        nearest = index;
        nearest_point = candidate;
    });
    if (!nearest) return std::nullopt;
    const Triangle corners = triangle(*nearest, point.fraction);
    return Anchor{*nearest, barycentric_weights(corners, nearest_point).value_or(Vec3(1, 0, 0)),
                  glm::dot(point.position - corners[0], area_vector(corners)) >= 0 ? 1.0 : -1.0};
}

}  // namespace plume
