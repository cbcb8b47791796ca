#include "splat/light/fire_light.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/portable_math.h"

#define HWY_TARGET_INCLUDE "splat/light/fire_light.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// 1 in fixed point: what the brightest possible particle of an emitter adds to a sum.
constexpr float brightest_term = 0x1p30F;

FireLight::Sums sum_glow(const FireLight::Units& units, const Block& block, const Appearance::Traits& traits,
                         const Columns& light) {
    // The upper and lower 16 bits are summed separately, so that a whole block's sums fit in 32 bits.
    Ints upper[8];
    Ints lower[8];
    for (size_t index = 0; index < 8; ++index) upper[index] = lower[index] = all_ints(0);
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats size = load(traits.size, row);
        const Floats area = size * size * load(traits.alpha, row) * all(static_cast<float>(1 / units.area));
        const Floats3 power = load(light, row) * (area * all(static_cast<float>(1 / units.radiance)));
        const Floats total = power.x + power.y + power.z;
        const Floats3 offset =
            (load(block.position, row) - all3(units.origin)) * all(static_cast<float>(1 / units.length));
        const Floats3 moment = offset * total;
        const Floats terms[8] = {power.x, power.y, power.z, moment.x, moment.y, moment.z, dot(moment, offset), area};
        for (size_t index = 0; index < 8; ++index) {
            const Floats term = hn::IfThenElseZero(in_use(row, block.count), clamp(terms[index], -1.9F, 1.9F));
            const Ints fixed = hn::NearestInt(term * all(brightest_term));
            upper[index] = upper[index] + hn::ShiftRight<16>(fixed);
            lower[index] = lower[index] + (fixed & all_ints(0xffff));
        }
    }
    FireLight::Sums sums{};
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

HWY_EXPORT(sum_glow);

double sum_of(const Vec3& rgb) {
    return rgb.r + rgb.g + rgb.b;
}

double greatest_radiance(const Look& look) {
    Column hottest;
    hottest.fill(static_cast<float>(look.temperature.value_or(0).bounds().high.x));
    Columns glow;
    Blackbody(look.paint().unit_temperature).evaluate(hottest, 1, glow);
    return sum_of(glow.at(0) * (look.paint().lit ? Vec3(1.0) : look.color.bounds().high));
}

}  // namespace

Lamp merged(std::span<const Lamp> lamps) {
    Lamp whole{.radius = 0};
    for (const Lamp& lamp : lamps) whole.intensity += lamp.intensity;
    const double total = sum_of(whole.intensity);
    if (total <= 0) return {};
    for (const Lamp& lamp : lamps) whole.position += lamp.position * (sum_of(lamp.intensity) / total);
    for (const Lamp& lamp : lamps) {
        const Vec3 offset = lamp.position - whole.position;
        whole.radius += (lamp.radius * lamp.radius + glm::dot(offset, offset)) * sum_of(lamp.intensity) / total;
    }
    whole.radius = std::sqrt(whole.radius);
    return whole;
}

std::vector<size_t> group_by_place(std::span<const Vec3> places, double spacing) {
    // Farthest-point clustering (Gonzalez 1985): each new seed is the position farthest from all earlier seeds.
    std::vector<size_t> groups(places.size(), 0);
    std::vector<double> distances(places.size(), infinity);
    for (size_t group = 0; group < std::min(most_fire_lights, places.size()); ++group) {
        const auto furthest = std::max_element(distances.begin(), distances.end());
        if (*furthest < spacing) break;
        const Vec3 start = places[furthest - distances.begin()];
        for (size_t index = 0; index < places.size(); ++index) {
            if (glm::distance(places[index], start) >= distances[index]) continue;
            distances[index] = glm::distance(places[index], start);
            groups[index] = group;
        }
    }
    return groups;
}

FireLight::FireLight(const Look& look, double detail, double fill, Framing framing)
    : framing_(std::move(framing)), fill_(fill), hides_(look.paint().blend == Blend::alpha) {
    const double widest = look.size.bounds().high.x;
    units_ = {Vec3(0.0), 1, std::max(widest * widest * look.alpha.bounds().high.x / detail, 1e-30),
              std::max(greatest_radiance(look), 1e-30)};
}

void FireLight::begin(double time) {
    const Framing::Moment moment = framing_.at(time);
    units_.origin = moment.center;
    units_.length = 4 * moment.picture_height;  // the sums can represent particles up to about this far from the origin
    for (std::atomic<int64_t>& sum : sums_) sum = 0;
}

void FireLight::add(const Block& block, const Appearance::Traits& traits, const Columns& light) {
    const Sums sums = HWY_DYNAMIC_DISPATCH(sum_glow)(units_, block, traits, light);
    for (size_t index = 0; index < sums.size(); ++index) sums_[index] += sums[index];
}

Lamp FireLight::lamp() const {
    const auto sum = [this](size_t index) { return static_cast<double>(sums_[index]) / HWY_NAMESPACE::brightest_term; };
    const Vec3 power(sum(0), sum(1), sum(2));
    const double total = sum_of(power);
    if (total <= 0) return {};
    const Vec3 mean = Vec3(sum(3), sum(4), sum(5)) / total;
    const double radius = units_.length * std::sqrt(std::max(sum(6) / total - glm::dot(mean, mean), 1e-6));
    // An optically thick fireball absorbs the light of its interior, and shines only from its surface.
    const double thickness = hides_ ? sum(7) * units_.area * fill_ / (2 * std::numbers::pi * radius * radius) : 0;
    const double escapes = thickness > 1e-6 ? (1 - portable::exp(-thickness)) / thickness : 1;
    return {units_.origin + mean * units_.length,
            power * (units_.area * units_.radiance * fill_ * escapes / std::numbers::pi), radius};
}

}  // namespace plume
#endif
