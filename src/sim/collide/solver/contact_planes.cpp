#include "sim/collide/solver/contact_planes.h"

namespace plume {
namespace {

// Thresholds on the squared sine of the angle between two planes, or on the squared triple product of three normals.
// A wedge narrower than `pinch_sine_squared` (5.7 degrees) would eject a particle at over ten times its closing speed.
constexpr double parallel_sine_squared = 1e-10;
constexpr double pinch_sine_squared = 1e-2;

}  // namespace

/// Tries each active set in turn: no plane, each single plane, then each pair. Empty if none satisfies all bounds.
/// Opposed pairs that are more nearly parallel than `min_opposed_sine_squared` are skipped.
std::optional<Vec3> ContactPlanes::project_on_plane_or_crease(const Vec3& vector, const LowerBounds& lower_bounds,
                                                              double min_opposed_sine_squared) const {
    LowerBounds violations{};
    for (size_t i = 0; i < count; ++i) violations[i] = lower_bounds[i] - glm::dot(vector, planes[i].normal);
    const double max_violation = std::max({violations[0], violations[1], violations[2]});
    if (max_violation <= 0) return vector;
    const auto satisfies_all = [&](const Vec3& correction) {
        for (size_t i = 0; i < count; ++i) {
            if (glm::dot(correction, planes[i].normal) < violations[i] - 1e-6 * max_violation) return false;
        }
        return true;
    };

    for (size_t i = 0; i < count; ++i) {
        const Vec3 correction = violations[i] * planes[i].normal;
        if (violations[i] > 0 && (count == 1 || satisfies_all(correction))) return vector + correction;
    }
    for (size_t j = 1; j < count; ++j) {
        for (size_t i = 0; i < j; ++i) {
            const double cosine = glm::dot(planes[i].normal, planes[j].normal);
            const double sine_squared = 1 - cosine * cosine;
            if (sine_squared < (cosine < 0 ? min_opposed_sine_squared : parallel_sine_squared)) continue;
            const double lambda_i = (violations[i] - cosine * violations[j]) / sine_squared;
            const double lambda_j = (violations[j] - cosine * violations[i]) / sine_squared;
            const Vec3 correction = lambda_i * planes[i].normal + lambda_j * planes[j].normal;
            if (lambda_i >= 0 && lambda_j >= 0 && satisfies_all(correction)) return vector + correction;
        }
    }
    return std::nullopt;
}

Vec3 ContactPlanes::project_on_static_planes(const Vec3& vector, const LowerBounds& lower_bounds) const {
    return project_on_plane_or_crease(vector, lower_bounds, parallel_sine_squared).value_or(Vec3(0.0));
}

std::optional<Vec3> ContactPlanes::project_moving(const Vec3& vector, const LowerBounds& lower_bounds) const {
    if (const std::optional<Vec3> found = project_on_plane_or_crease(vector, lower_bounds, pinch_sine_squared))
        return found;
    if (count < capacity) return std::nullopt;
    const auto& [a, b, c] = planes;
    const double determinant = glm::dot(a.normal, glm::cross(b.normal, c.normal));
    if (determinant * determinant < pinch_sine_squared) return std::nullopt;
    return (lower_bounds[0] * glm::cross(b.normal, c.normal) + lower_bounds[1] * glm::cross(c.normal, a.normal) +
            lower_bounds[2] * glm::cross(a.normal, b.normal)) /
           determinant;
}

}  // namespace plume
