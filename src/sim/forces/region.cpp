#include "sim/forces/region.h"

#define HWY_TARGET_INCLUDE "sim/forces/region.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Uses the distance to a rounded box, of which a sphere is the case with zero size.
void fade_outside(const Region& region, const Column3& positions, size_t count, Column& strength) {
    const Floats3 center = broadcast3(region.center);
    const Floats3 half_size = broadcast3(0.5 * region.size.value_or(Vec3(0.0)));
    const Floats radius = broadcast(static_cast<float>(region.radius.value_or(0)));
    const Floats inverse_fade = broadcast(static_cast<float>(1 / std::max(region.fade, 1e-12)));
    const auto attenuated = [&](Floats full_strength, Floats x, Floats y, Floats z) HWY_ATTR {
        const auto beyond = [](Floats offset, Floats half_extent)
                                HWY_ATTR { return hn::Max(hn::Abs(offset) - half_extent, broadcast(0)); };
        const Floats3 outside{beyond(x - center.x, half_size.x), beyond(y - center.y, half_size.y),
                              beyond(z - center.z, half_size.z)};
        const Floats t = clamp(broadcast(1) - (hn::Sqrt(dot(outside, outside)) - radius) * inverse_fade, 0, 1);
        return full_strength * (t * t * (broadcast(3) - broadcast(2) * t));
    };
    map_rows(strength, count, attenuated, strength, positions[0], positions[1], positions[2]);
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

void Region::check(Diagnostics& diagnostics) const {
    if (!size && !radius) diagnostics.error("", "has no extent; give a `size` for a box or a `radius` for a ball");
}

void Region::attenuate(const Column3& positions, size_t count, Column& strength) const {
    HWY_DYNAMIC_DISPATCH(fade_outside)(*this, positions, count, strength);
}

}  // namespace plume
#endif
