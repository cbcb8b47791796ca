#include "sim/colliders/nook.h"

namespace plume {
namespace {

// Thresholds on the squared sine of the angle between two planes.
constexpr double same_plane = 1e-10;
constexpr double pinching = 1e-2;

}  // namespace

/// Tries each active set in turn: no plane, each single plane, then each pair. Nothing if none satisfies all bounds.
std::optional<Vec3> Nook::off_plane_or_crease(const Vec3& vector, const Rises& rises,
                                              double least_opposed_sine_squared) const {
    Rises lacks{};
    for (size_t i = 0; i < count; ++i) lacks[i] = rises[i] - glm::dot(vector, planes[i].normal);
    const double most_lacking = std::max({lacks[0], lacks[1], lacks[2]});
    if (most_lacking <= 0) return vector;
    const auto suffices = [&](const Vec3& push) {
        for (size_t i = 0; i < count; ++i) {
            if (glm::dot(push, planes[i].normal) < lacks[i] - 1e-6 * most_lacking) return false;
        }
        return true;
    };

    for (size_t i = 0; i < count; ++i) {
        const Vec3 push = lacks[i] * planes[i].normal;
        if (lacks[i] > 0 && (count == 1 || suffices(push))) return vector + push;
    }
    for (size_t j = 1; j < count; ++j) {
        for (size_t i = 0; i < j; ++i) {
            const double cosine = glm::dot(planes[i].normal, planes[j].normal);
            const double sine_squared = 1 - cosine * cosine;
            if (sine_squared < (cosine < 0 ? least_opposed_sine_squared : same_plane)) continue;
            const double first = (lacks[i] - cosine * lacks[j]) / sine_squared;
            const double second = (lacks[j] - cosine * lacks[i]) / sine_squared;
            const Vec3 push = first * planes[i].normal + second * planes[j].normal;
            if (first >= 0 && second >= 0 && suffices(push)) return vector + push;
        }
    }
    return std::nullopt;
}

Vec3 Nook::nearest_among_several(const Vec3& vector, const Rises& rises) const {
    return off_plane_or_crease(vector, rises, same_plane).value_or(Vec3(0.0));
}

std::optional<Vec3> Nook::way_out(const Vec3& vector, const Rises& rises) const {
    if (const std::optional<Vec3> found = off_plane_or_crease(vector, rises, pinching)) return found;
    if (count < capacity) return std::nullopt;
    const auto& [a, b, c] = planes;
    const double volume = glm::dot(a.normal, glm::cross(b.normal, c.normal));
    if (volume * volume < pinching) return std::nullopt;
    return (rises[0] * glm::cross(b.normal, c.normal) + rises[1] * glm::cross(c.normal, a.normal) +
            rises[2] * glm::cross(a.normal, b.normal)) /
           volume;
}

}  // namespace plume
