#include "splat/sway.h"

#define HWY_TARGET_INCLUDE "splat/sway.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void tremble(const Dice& dice, float amount, float phase, Columns& flutter) {
    (dice / "x").roll(flutter[0]);
    (dice / "z").roll(flutter[2]);
    for (const int axis : {0, 2}) {
        // Integer multiples of the wave frequency keep the whole sway periodic.
        const Floats turns = all(phase * (axis == 0 ? 4.F : 5.F));
        map(
            flutter[axis], dice.count, [=](Floats own) HWY_ATTR { return all(amount) * sin_turns(own + turns); },
            flutter[axis]);
    }
}

void lean_over(const Sway& sway, const Vec3& downwind, const Swayer::Gusts& gusts, size_t count, Columns& places) {
    const Floats3 along = all3(downwind / sway.wavelength);
    const Floats3 athwart = all3(Vec3(-downwind.z, 0, downwind.x) / sway.wavelength);
    const Floats phase = all(gusts.phase);
    const Floats waves = all(static_cast<float>(sway.waves));
    const Floats give = all(static_cast<float>(sway.flex / (sway.height * sway.height)));
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 place = load(places, row);
        const Floats x = dot(place, along);
        const Floats z = dot(place, athwart);
        const Floats swell = sin_turns(x - phase + all(0.3F) * sin_turns(z * all(0.61F)));
        const Floats ripple = sin_turns(x * all(2.3F) + z * all(0.9F) - phase * all(2));
        const Floats3 wind = load(gusts.wind, row);
        const Floats3 flutter = load(gusts.flutter, row);
        const Floats forwards = all(1) + waves * (all(0.7F) * swell + all(0.3F) * ripple) + flutter.x;
        const Floats sideways = waves * all(0.25F) * ripple + flutter.z;

        // Rotate the point about its root rather than shearing it, so that stems keep their length.
        const Floats height = hn::Max(place.y - load(*gusts.root_height, row), all(0));
        const Floats slope_x = give * height * (wind.x * forwards - wind.z * sideways);
        const Floats slope_z = give * height * (wind.z * forwards + wind.x * sideways);
        const Floats rise = height / hn::Sqrt(all(1) + slope_x * slope_x + slope_z * slope_z);
        store(place + Floats3{slope_x * rise, rise - height, slope_z * rise}, places, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(tremble);
HWY_EXPORT(lean_over);

Swayer::Swayer(const Cast& cast) : sway_(cast.look.sway.value_or(Sway{})) {
    for (const auto& [wind, strength] : cast.breezes) {
        winds_.emplace_back(wind, Track(strength, "sway"));
        downwind_ += (wind.velocity + 0.5 * wind.gust.velocity) * strength.bounds().center();
    }
    downwind_ = unit_or({downwind_.x, 0, downwind_.z}, {1, 0, 0});
}

void Swayer::feel(const Batch& batch, Gusts& gusts) const {
    gusts.wind.fill(Vec3(0.0));
    Column strength;
    for (const auto& [wind, track] : winds_) {
        track.evaluate(batch, strength);
        add_scaled(gusts.wind, strength, wind.at(batch.time), batch.count());
    }
    const Block& block = batch.block;
    gusts.root_height = block.heritage.empty() ? &block.birth_height : &block.heritage[Heritage::root_height];
    gusts.phase = static_cast<float>(glm::fract(batch.time / sway_.period));
    gusts.flutter.fill(Vec3(0.0));
    if (sway_.flutter == 0) return;
    HWY_DYNAMIC_DISPATCH(tremble)
    (batch.dice() / "flutter", static_cast<float>(sway_.flutter), gusts.phase, gusts.flutter);
}

void Swayer::bend(const Gusts& gusts, size_t count, Columns& places) const {
    HWY_DYNAMIC_DISPATCH(lean_over)(sway_, downwind_, gusts, count, places);
}

}  // namespace plume
#endif
