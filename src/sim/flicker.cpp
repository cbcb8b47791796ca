#include "sim/flicker.h"

#define HWY_TARGET_INCLUDE "sim/flicker.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void shorten_lives(const Flicker& flicker, float loop_period, const CurlNoise& noise, const Columns& places,
                   const Column& times, size_t count, Column& lives) {
    // Each particle has its own birth time, so the noise is static and scrolls upwards in place of evolving.
    const Floats speed = all(static_cast<float>(2 * flicker.size / flicker.period));
    Columns slid = places;
    for (Column& axis : slid) spread(axis, count);
    const auto slide = [=](Floats height, Floats time) HWY_ATTR { return height - speed * time; };
    if (loop_period == 0) map(slid[1], count, slide, slid[1], times);
    // In a loop it scrolls round a circle, to be periodic.
    for (size_t row = 0; loop_period > 0 && row < count; row += lanes) {
        const Floats turns = load(times, row) / all(loop_period);
        const Floats3 round{cos_turns(turns), sin_turns(turns), all(0)};
        store(load(slid, row) - round * (speed * all(loop_period / 6.2831853F)), slid, row);
    }
    Columns swirl;
    noise.sample(slid, count, 0, swirl, nullptr);

    const Floats half_depth = all(static_cast<float>(0.5 * flicker.depth));
    const auto shortened = [=](Floats life, Floats value) HWY_ATTR {
        return life * (all(1) - half_depth * (all(1) + value / hn::Sqrt(all(0.5F) + value * value)));
    };
    map(lives, count, shortened, lives, swirl[0]);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(shorten_lives);

Fields Flicker::fields() {
    return {{"depth", slot(depth, share_limits), "The most that is taken off a life, as a fraction of it."},
            {"size", slot(size, {1e-4, 1e5, "m"}), "The width of a patch, and so of a tongue of flame."},
            {"period", slot(period, {1e-3, 1e6, "s"}), "About how long a patch takes to come and go."}};
}

FlickerNoise::FlickerNoise(const Flicker& flicker, RandomKey key, double loop_period)
    : flicker_(flicker),
      loop_period_(loop_period),
      noise_({.eddy_size = flicker.size, .octaves = 2, .roughness = 0.5, .drift = Vec3(0.0)}, key) {}

void FlickerNoise::shorten(const Columns& places, const Column& times, size_t count, Column& lives) const {
    HWY_DYNAMIC_DISPATCH(shorten_lives)
    (flicker_, static_cast<float>(loop_period_), noise_, places, times, count, lives);
}

}  // namespace plume
#endif
