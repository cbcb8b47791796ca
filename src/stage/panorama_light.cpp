#include "stage/panorama_light.h"

#include <numbers>
#include <numeric>

#include "core/math/portable_math.h"

namespace plume {
namespace {

using std::numbers::pi;

constexpr Size light_map_size{512, 256};
/// In multiples of the panorama's mean luminance: a sun is brighter than the first, and is cut down to the second.
constexpr double min_sun_contrast = 10;
constexpr double sun_ceiling = 2;
/// Of 12 degrees: how far from the brightest texel light counts as the sun's.
constexpr double sun_reach_cosine = 0.978;

/// Calls `visit(texel, direction, solid_angle)` for each texel. shaders/environment.glsl has the inverse mapping.
template <class Visit>
void for_each_direction(LinearImage& map, const Visit& visit) {
    const auto [width, height] = map.size;
    for (int row = 0; row < height; ++row) {
        const double polar = 0.5 * (row + 0.5) / height;
        const double solid_angle =
            2 * pi / width * (portable::cos_turns(0.5 * row / height) - portable::cos_turns(0.5 * (row + 1) / height));
        for (int column = 0; column < width; ++column) {
            const double azimuth = (column + 0.5) / width - 0.5;
            const Vec3 direction(portable::sin_turns(polar) * portable::sin_turns(azimuth), portable::cos_turns(polar),
                                 -portable::sin_turns(polar) * portable::cos_turns(azimuth));
            visit(map.pixels[static_cast<size_t>(row) * width + column], direction, solid_angle);
        }
    }
}

/// A box filter with fractional edges, which keeps the energy of a sun that is a texel wide.
LinearImage resample_rotated(const LinearImage& source, double rotation, double intensity) {
    const Vec2 scale(1.0 * source.size.width / light_map_size.width, 1.0 * source.size.height / light_map_size.height);
    const double shift = glm::fract(rotation / 360) * source.size.width;
    LinearImage map{light_map_size, {}};
    for (int row = 0; row < light_map_size.height; ++row) {
        for (int column = 0; column < light_map_size.width; ++column) {
            const Vec2 low = Vec2(column, row) * scale + Vec2(shift, 0);
            const Vec2 high = low + scale;
            Vec3 sum(0.0);
            for (auto y = static_cast<int>(low.y); y < high.y && y < source.size.height; ++y) {
                for (auto x = static_cast<int>(low.x); x < high.x; ++x) {
                    const Vec2 overlap = glm::min(Vec2(x, y) + 1.0, high) - glm::max(Vec2(x, y), low);
                    sum += overlap.x * overlap.y *
                           Vec3(source.pixels[static_cast<size_t>(y) * source.size.width + x % source.size.width]);
                }
            }
            map.pixels.emplace_back(sum * intensity / (scale.x * scale.y), 1);
        }
    }
    return map;
}

/// Takes the brightest spot out of the map, if it stands out.
Sun extract_sun(LinearImage& map) {
    double mean = 0;
    double peak = 0;
    Vec3 brightest(0, 1, 0);
    for_each_direction(map, [&](const glm::vec4& texel, const Vec3& direction, double solid_angle) {
        const double value = luminance(Vec3(texel));
        mean += value * solid_angle / (4 * pi);
        if (value > peak) brightest = direction;
        peak = std::max(peak, value);
    });
    if (!(peak > min_sun_contrast * mean)) return {.intensity = 0};

    Vec3 irradiance(0.0);
    Vec3 direction_sum(0.0);
    for_each_direction(map, [&](glm::vec4& texel, const Vec3& direction, double solid_angle) {
        const double value = luminance(Vec3(texel));
        if (glm::dot(direction, brightest) < sun_reach_cosine || value <= sun_ceiling * mean) return;
        const Vec3 excess = Vec3(texel) * (1 - sun_ceiling * mean / value);
        texel = glm::vec4(Vec3(texel) * (sun_ceiling * mean / value), 1);
        irradiance += excess * solid_angle;
        direction_sum += luminance(excess) * solid_angle * direction;
    });
    // Over a disc of angular radius r, the mean direction is 1 - r² / 4 long.
    const double radius = 2 * std::sqrt(std::max(1 - glm::length(direction_sum) / luminance(irradiance), 0.0));
    return {glm::normalize(direction_sum),
            {irradiance / max_component(irradiance)},
            max_component(irradiance) / pi,
            std::clamp(glm::degrees(2 * radius), 0.5, 45.0)};
}

std::array<double, 9> harmonic_basis(const Vec3& n) {
    return {1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.x * n.z, 3 * n.y * n.y - 1, n.x * n.x - n.z * n.z};
}

}  // namespace

PanoramaLight::PanoramaLight(const LinearImage& panorama, double rotation, double intensity,
                             std::optional<Vec3> ground_albedo)
    : reflections(resample_rotated(panorama, rotation, intensity)) {
    sun = extract_sun(reflections);
    for_each_direction(reflections, [this](const glm::vec4& texel, const Vec3& direction, double solid_angle) {
        on_level_ground += Vec3(texel) * (std::max(direction.y, 0.0) * solid_angle / pi);
    });
    const Vec3 ground_light = on_level_ground + sun.irradiance() * std::max(sun.direction.y, 0.0);

    // Each basis function's squared norm, inverted, times its band of the clamped cosine: 1, 2/3 and 1/4.
    constexpr std::array<double, 9> weights{1, 2, 2, 2, 15. / 4, 15. / 4, 15. / 4, 5. / 16, 15. / 16};
    for_each_direction(reflections, [&](glm::vec4& texel, const Vec3& direction, double solid_angle) {
        if (ground_albedo && direction.y < 0) texel = glm::vec4(*ground_albedo * ground_light, 1);
        const Vec3 share = Vec3(texel) * (solid_angle / (4 * pi));
        (direction.y < 0 ? mean_below : mean_above) += 2.0 * share;
        const std::array<double, 9> basis = harmonic_basis(direction);
        for (size_t index = 0; index < basis.size(); ++index)
            harmonics[index] += share * (basis[index] * weights[index]);
    });
}

Vec3 PanoramaLight::ambient(const Vec3& normal) const {
    const std::array<double, 9> basis = harmonic_basis(normal);
    return glm::max(std::inner_product(basis.begin(), basis.end(), harmonics.begin(), Vec3(0.0)), 0.0);
}

}  // namespace plume
