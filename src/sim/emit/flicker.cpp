#include "sim/emit/flicker.h"

#define HWY_TARGET_INCLUDE "sim/emit/flicker.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void shorten_lifetimes(const Flicker& flicker, float loop_period, const CurlNoise& noise, const Column3& positions,
                       const Column& times, size_t count, Column& lifetimes) {
    // Each particle has its own birth time, so the noise is static and scrolls upwards in place of evolving.
    const Floats speed = broadcast(static_cast<float>(2 * flicker.size / flicker.period));
    Column3 sample_points = positions;
    for (Column& axis : sample_points) expand_uniform(axis, count);
    const auto scroll = [=](Floats height, Floats time) HWY_ATTR { return height - speed * time; };
    if (loop_period == 0) map_rows(sample_points[1], count, scroll, sample_points[1], times);
    // In a loop it scrolls round a circle, to be periodic.
    for (size_t row = 0; loop_period > 0 && row < count; row += lanes) {
        const Floats turns = load(times, row) / broadcast(loop_period);
        const Floats3 circle{cos_turns(turns), sin_turns(turns), broadcast(0)};
        store(load(sample_points, row) - circle * (speed * broadcast(loop_period / 6.2831853F)), sample_points, row);
    }
    Column3 noise_values;
    noise.sample(sample_points, count, 0, noise_values, nullptr);

    const Floats half_depth = broadcast(static_cast<float>(0.5 * flicker.depth));
    const auto shortened = [=](Floats life, Floats value) HWY_ATTR {
        return life * (broadcast(1) - half_depth * (broadcast(1) + value / hn::Sqrt(broadcast(0.5F) + value * value)));
    };
    map_rows(lifetimes, count, shortened, lifetimes, noise_values[0]);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(shorten_lifetimes);

Fields Flicker::fields() {
    return {{"depth", slot(depth, fraction_limits), "The most that is taken off a life, as a fraction of it."},
            {"size", slot(size, {1e-4, 1e5, "m"}), "The width of a patch, and so of a tongue of flame."},
            {"period", slot(period, {1e-3, 1e6, "s"}), "About how long a patch takes to come and go."}};
}

FlickerNoise::FlickerNoise(const Flicker& flicker, RandomKey key, double loop_period)
    : flicker_(flicker),
      loop_period_(loop_period),
      noise_({.eddy_size = flicker.size, .octaves = 2, .roughness = 0.5, .drift = Vec3(0.0)}, key) {}

void FlickerNoise::shorten(const Column3& positions, const Column& times, size_t count, Column& lifetimes) const {
    HWY_DYNAMIC_DISPATCH(shorten_lifetimes)
    (flicker_, static_cast<float>(loop_period_), noise_, positions, times, count, lifetimes);
}

}  // namespace plume
#endif
