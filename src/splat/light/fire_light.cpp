#include "splat/light/fire_light.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/math/portable_math.h"
#include "geometry/volume/volume_material.h"

#define HWY_TARGET_INCLUDE "splat/light/fire_light.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// 1 in fixed point: what the brightest possible particle of an emitter adds to a sum.
constexpr float fire_fixed_one = 0x1p30F;

FireLightAccumulator::Sums sum_emission(const FireLightAccumulator::Units& units, const Block& block,
                                        const Appearance::Attributes& attributes, const Column3& radiance) {
    // The upper and lower 16 bits are summed separately, so that a whole block's sums fit in 32 bits.
    Ints upper[8];
    Ints lower[8];
    for (size_t index = 0; index < 8; ++index) upper[index] = lower[index] = broadcast_int(0);
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats size = load(attributes.size, row);
        const Floats area = size * size * load(attributes.alpha, row) * broadcast(static_cast<float>(1 / units.area));
        const Floats3 power = load(radiance, row) * (area * broadcast(static_cast<float>(1 / units.radiance)));
        const Floats total = power.x + power.y + power.z;
        const Floats3 offset =
            (load(block.position, row) - broadcast3(units.origin)) * broadcast(static_cast<float>(1 / units.length));
        const Floats3 moment = offset * total;
        const Floats terms[8] = {power.x, power.y, power.z, moment.x, moment.y, moment.z, dot(moment, offset), area};
        for (size_t index = 0; index < 8; ++index) {
            const Floats term = hn::IfThenElseZero(active_lanes(row, block.count), clamp(terms[index], -1.9F, 1.9F));
            const Ints fixed = hn::NearestInt(term * broadcast(fire_fixed_one));
            upper[index] = upper[index] + hn::ShiftRight<16>(fixed);
            lower[index] = lower[index] + (fixed & broadcast_int(0xffff));
        }
    }
    FireLightAccumulator::Sums sums{};
    for (size_t index = 0; index < sums.size(); ++index) {
        sums[index] = int64_t{hn::GetLane(hn::SumOfLanes(int_tag, upper[index]))} * 0x10000 +
                      hn::GetLane(hn::SumOfLanes(int_tag, lower[index]));
    }
    return sums;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(sum_emission);

double max_radiance(const Look& look) {
    Column hottest;
    hottest.fill(static_cast<float>(look.temperature.value_or(0).bounds().max.x));
    Column3 emission;
    Blackbody(look.material().unit_temperature).evaluate(hottest, 1, emission);
    const Vec3 radiance(flame_palette(look.flame_color) * glm::vec3(emission.at(0)));
    return channel_sum(radiance * (look.material().lit ? Vec3(1.0) : look.color.bounds().max));
}

}  // namespace

SphereLight merge_lights(std::span<const SphereLight> sphere_lights) {
    SphereLight merged{.radius = 0};
    for (const SphereLight& sphere_light : sphere_lights) merged.intensity += sphere_light.intensity;
    const double total = channel_sum(merged.intensity);
    if (total <= 0) return {};
    for (const SphereLight& sphere_light : sphere_lights)
        merged.position += sphere_light.position * (channel_sum(sphere_light.intensity) / total);
    for (const SphereLight& sphere_light : sphere_lights) {
        const Vec3 offset = sphere_light.position - merged.position;
        merged.radius += (sphere_light.radius * sphere_light.radius + glm::dot(offset, offset)) *
                         channel_sum(sphere_light.intensity) / total;
    }
    merged.radius = std::sqrt(merged.radius);
    return merged;
}

std::vector<size_t> cluster_positions(std::span<const Vec3> positions, double spacing) {
    // Farthest-point clustering (Gonzalez 1985): each new seed is the position farthest from all earlier seeds.
    std::vector<size_t> clusters(positions.size(), 0);
    std::vector<double> distances(positions.size(), infinity);
    for (size_t cluster = 0; cluster < positions.size(); ++cluster) {
        const auto farthest = std::max_element(distances.begin(), distances.end());
        if (*farthest < spacing) break;
        const Vec3 start = positions[farthest - distances.begin()];
        for (size_t index = 0; index < positions.size(); ++index) {
            if (glm::distance(positions[index], start) >= distances[index]) continue;
            distances[index] = glm::distance(positions[index], start);
            clusters[index] = cluster;
        }
    }
    return clusters;
}

FireLightAccumulator::FireLightAccumulator(const Look& look, double detail, double mean_alpha, Framing framing)
    : framing_(std::move(framing)), mean_alpha_(mean_alpha), self_occludes_(look.material().blend == BlendMode::alpha) {
    const double max_size = look.size.bounds().max.x;
    units_ = {Vec3(0.0), 1, std::max(max_size * max_size * look.alpha.bounds().max.x / detail, 1e-30),
              std::max(max_radiance(look), 1e-30)};
}

void FireLightAccumulator::begin(double time) {
    const Framing::Snapshot snapshot = framing_.at(time);
    units_.origin = snapshot.center;
    units_.length = 4 * snapshot.image_height;  // the sums can represent particles up to about this far from the origin
    for (std::atomic<int64_t>& sum : sums_) sum = 0;
}

void FireLightAccumulator::add(const Block& block, const Appearance::Attributes& attributes, const Column3& radiance) {
    const Sums sums = HWY_DYNAMIC_DISPATCH(sum_emission)(units_, block, attributes, radiance);
    for (size_t index = 0; index < sums.size(); ++index) sums_[index] += sums[index];
}

SphereLight FireLightAccumulator::result() const {
    const auto sum = [this](size_t index) { return static_cast<double>(sums_[index]) / HWY_NAMESPACE::fire_fixed_one; };
    const Vec3 power(sum(0), sum(1), sum(2));
    const double total = channel_sum(power);
    if (total <= 0) return {};
    const Vec3 mean = Vec3(sum(3), sum(4), sum(5)) / total;
    const double radius = units_.length * std::sqrt(std::max(sum(6) / total - glm::dot(mean, mean), 1e-6));
    // An optically thick fireball absorbs the light of its interior, and shines only from its surface.
    const double optical_depth =
        self_occludes_ ? sum(7) * units_.area * mean_alpha_ / (2 * std::numbers::pi * radius * radius) : 0;
    const double escape_fraction = optical_depth > 1e-6 ? (1 - portable::exp(-optical_depth)) / optical_depth : 1;
    return {units_.origin + mean * units_.length,
            power * (units_.area * units_.radiance * mean_alpha_ * escape_fraction / std::numbers::pi), radius};
}

}  // namespace plume
#endif
