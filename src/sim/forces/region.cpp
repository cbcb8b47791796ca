#include "sim/forces/region.h"
#include "core/math/spline.h"

#define HWY_TARGET_INCLUDE "sim/forces/region.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Uses the distance to a rounded box, of which a sphere is the case with zero size.
void fade_outside(const Region& region, const Vec3& middle, const Column3& positions, size_t count, Column& strength) {
    const Floats3 center = broadcast3(middle);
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
    return {{"center", slot(center, coordinate_limits, Variability::over_time), "The centre of the region."},
            {"size", slot(size, extent_limits), "The full extent of a box."},
            {"radius", slot(radius, extent_limits), "The radius of a ball. With a `size` it pads and rounds the box."},
            {"fade", slot(fade, extent_limits), "Outside, the force eases to 0 over this distance."},
            attach.field()};
}

void Region::check(Diagnostics& diagnostics) const {
    if (!size && !radius) diagnostics.error("", "has no extent; give a `size` for a box or a `radius` for a ball");
}

void Region::attenuate(const Column3& positions, size_t count, double time, Column& strength) const {
    const Vec3 middle = center.curve ? Spline(center).at(time) : center.min;
    Column3 local;
    if (attach.frame) {
        const Pose pose = attach.at(time);
        local.fill(pose.to_local(Vec3(0.0)));
        add_transformed(local, glm::transpose(pose.rotation), positions, count);
    }
    HWY_DYNAMIC_DISPATCH(fade_outside)(*this, middle, attach.frame ? local : positions, count, strength);
}

}  // namespace plume
#endif
