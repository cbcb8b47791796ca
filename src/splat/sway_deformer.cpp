#include "splat/sway_deformer.h"

#define HWY_TARGET_INCLUDE "splat/sway_deformer.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void flutter_simd(const Rng& rng, float amount, float phase, Column3& flutter) {
    (rng / "x").uniform(flutter[0]);
    (rng / "z").uniform(flutter[2]);
    for (const int axis : {0, 2}) {
        // Integer multiples of the wave frequency keep the whole sway periodic.
        const Floats turns = broadcast(phase * (axis == 0 ? 4.F : 5.F));
        map_rows(
            flutter[axis], rng.count,
            [=](Floats random_phase) HWY_ATTR { return broadcast(amount) * sin_turns(random_phase + turns); },
            flutter[axis]);
    }
}

void bend_simd(const Sway& sway, const Vec3& downwind, const SwayDeformer::WindSamples& wind_samples, size_t count,
               Column3& positions) {
    const Floats3 along = broadcast3(downwind / sway.wavelength);
    const Floats3 crosswind = broadcast3(Vec3(-downwind.z, 0, downwind.x) / sway.wavelength);
    const Floats phase = broadcast(wind_samples.phase);
    const Floats waves = broadcast(static_cast<float>(sway.waves));
    const Floats compliance = broadcast(static_cast<float>(sway.flex / (sway.height * sway.height)));
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 position = load(positions, row);
        const Floats x = dot(position, along);
        const Floats z = dot(position, crosswind);
        const Floats swell = sin_turns(x - phase + broadcast(0.3F) * sin_turns(z * broadcast(0.61F)));
        const Floats ripple = sin_turns(x * broadcast(2.3F) + z * broadcast(0.9F) - phase * broadcast(2));
        const Floats3 wind = load(wind_samples.wind, row);
        const Floats3 flutter = load(wind_samples.flutter, row);
        const Floats forwards = broadcast(1) + waves * (broadcast(0.7F) * swell + broadcast(0.3F) * ripple) + flutter.x;
        const Floats sideways = waves * broadcast(0.25F) * ripple + flutter.z;

        // Rotate the point about its root rather than shearing it, so that stems keep their length.
        const Floats height = hn::Max(position.y - load(*wind_samples.root_height, row), broadcast(0));
        const Floats slope_x = compliance * height * (wind.x * forwards - wind.z * sideways);
        const Floats slope_z = compliance * height * (wind.z * forwards + wind.x * sideways);
        const Floats bent_height = height / hn::Sqrt(broadcast(1) + slope_x * slope_x + slope_z * slope_z);
        store(position + Floats3{slope_x * bent_height, bent_height - height, slope_z * bent_height}, positions, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(flutter_simd);
HWY_EXPORT(bend_simd);

SwayDeformer::SwayDeformer(const EmitterDrawInfo& info) : sway_(info.look.sway.value_or(Sway{})) {
    for (const auto& [wind, strength] : info.winds) {
        winds_.emplace_back(wind, ValueEvaluator(strength, "sway"));
        downwind_ += (wind.velocity + 0.5 * wind.gust.velocity) * strength.bounds().center();
    }
    downwind_ = normalize_or({downwind_.x, 0, downwind_.z}, {1, 0, 0});
}

void SwayDeformer::sample_wind(const ParticleBatch& batch, WindSamples& wind_samples) const {
    wind_samples.wind.fill(Vec3(0.0));
    Column strength;
    for (const auto& [wind, track] : winds_) {
        track.evaluate(batch, strength);
        add_scaled(wind_samples.wind, strength, wind.at(batch.time), batch.count());
    }
    const Block& block = batch.block;
    wind_samples.root_height = block.inherited.empty() ? &block.birth_height : &block.inherited[Inherited::root_height];
    wind_samples.phase = static_cast<float>(glm::fract(batch.time / sway_.period));
    wind_samples.flutter.fill(Vec3(0.0));
    if (sway_.flutter == 0) return;
    HWY_DYNAMIC_DISPATCH(flutter_simd)
    (batch.rng() / "flutter", static_cast<float>(sway_.flutter), wind_samples.phase, wind_samples.flutter);
}

void SwayDeformer::bend_later(const ParticleBatch& batch, double seconds, Column3& positions) const {
    static thread_local WindSamples wind_samples;
    sample_wind({batch.block, batch.age, batch.time + seconds, batch.key}, wind_samples);
    bend(wind_samples, batch.count(), positions);
}

void SwayDeformer::bend(const WindSamples& wind_samples, size_t count, Column3& positions) const {
    HWY_DYNAMIC_DISPATCH(bend_simd)(sway_, downwind_, wind_samples, count, positions);
}

}  // namespace plume
#endif
