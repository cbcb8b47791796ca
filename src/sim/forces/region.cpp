#include "sim/forces/region.h"

#define HWY_TARGET_INCLUDE "sim/forces/region.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Uses the distance to a rounded box, of which a sphere is the case with zero size.
void fade_outside(const Region& region, const Columns& places, size_t count, Column& strength) {
    const Floats3 center = all3(region.center);
    const Floats3 half = all3(0.5 * region.size.value_or(Vec3(0.0)));
    const Floats radius = all(static_cast<float>(region.radius.value_or(0)));
    const Floats per_fade = all(static_cast<float>(1 / std::max(region.fade, 1e-12)));
    const auto confined = [&](Floats whole, Floats x, Floats y, Floats z) HWY_ATTR {
        const auto beyond = [](Floats offset, Floats side) HWY_ATTR { return hn::Max(hn::Abs(offset) - side, all(0)); };
        const Floats3 outside{beyond(x - center.x, half.x), beyond(y - center.y, half.y), beyond(z - center.z, half.z)};
        const Floats share = clamp(all(1) - (hn::Sqrt(dot(outside, outside)) - radius) * per_fade, 0, 1);
        return whole * (share * share * (all(3) - all(2) * share));
    };
    map(strength, count, confined, strength, places[0], places[1], places[2]);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(fade_outside);

Fields Region::fields() {
    return {{"center", slot(center, coordinate_limits), "The centre of the region."},
            {"size", slot(size, extent_limits), "The full extent of a box."},
            {"radius", slot(radius, extent_limits), "The radius of a ball. With a `size` it pads and rounds the box."},
            {"fade", slot(fade, extent_limits), "Outside, the force eases to 0 over this distance."}};
}

void Region::check(Findings& findings) const {
    if (!size && !radius) findings.error("", "has no extent; give a `size` for a box or a `radius` for a ball");
}

void Region::confine(const Columns& places, size_t count, Column& strength) const {
    HWY_DYNAMIC_DISPATCH(fade_outside)(*this, places, count, strength);
}

}  // namespace plume
#endif
