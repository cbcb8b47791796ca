#include "sim/particles/rng.h"

#include "core/math/portable_math.h"

#define HWY_TARGET_INCLUDE "sim/particles/rng.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The shifts and multipliers are those of Wellons's triple32, with half of the key mixed into each of two rounds.
HWY_INLINE Floats hash_to_unit(const Rng& rng, size_t row) {
    Uints x = hn::Load(uint_tag, rng.seeds.data() + row) + broadcast_uint(static_cast<uint32_t>(rng.key.bits()));
    x = (x ^ hn::ShiftRight<17>(x)) * broadcast_uint(0xed5ad4bb);
    x = x ^ broadcast_uint(static_cast<uint32_t>(rng.key.bits() >> 32));
    x = (x ^ hn::ShiftRight<11>(x)) * broadcast_uint(0xac4c1b51);
    x = (x ^ hn::ShiftRight<15>(x)) * broadcast_uint(0x31848bab);
    return (hn::ConvertTo(float_tag, hn::BitCast(int_tag, hn::ShiftRight<9>(x))) + broadcast(0.5F)) *
           broadcast(0x1p-23F);
}

void fill_uniform(const Rng& rng, Column& numbers) {
    for (size_t row = 0; row < rng.count; row += lanes) store(hash_to_unit(rng, row), numbers, row);
    numbers.set_uniform(false);
}

/// By Archimedes' hat-box theorem, points uniform in depth below a sphere's pole are uniform over its surface.
void sample_spherical_cap(const Rng& rng, const Vec3& axis, float min_depth, float max_depth, Column3& directions) {
    const Vec3 tangent = tangent_to(axis);
    const Vec3 bitangent = glm::cross(axis, tangent);
    const Rng depth_rng = rng / "depth";
    const Rng turn_rng = rng / "turn";
    for (size_t row = 0; row < rng.count; row += lanes) {
        const Floats depth = mix(broadcast(min_depth), broadcast(max_depth), hash_to_unit(depth_rng, row));
        const Floats turn = hash_to_unit(turn_rng, row);
        const Floats radius = hn::Sqrt(depth * (broadcast(2) - depth));
        store(broadcast3(axis) * (broadcast(1) - depth) + broadcast3(tangent) * (radius * cos_turns(turn)) +
                  broadcast3(bitangent) * (radius * sin_turns(turn)),
              directions, row);
    }
    directions.set_uniform(false);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(fill_uniform);
HWY_EXPORT(sample_spherical_cap);

void Rng::uniform(Column& numbers) const {
    HWY_DYNAMIC_DISPATCH(fill_uniform)(*this, numbers);
}

void Rng::low_discrepancy(Column& numbers) const {
    constexpr uint32_t golden_ratio_fraction = 0x9e3779b9;
    for (size_t row = 0; row < count; ++row) {
        const uint32_t bits = seeds[row] * golden_ratio_fraction + static_cast<uint32_t>(key.bits());
        numbers.rows[row] = (static_cast<float>(bits >> 9) + 0.5F) * 0x1p-23F;
    }
    numbers.set_uniform(false);
}

void Rng::uniform_cone(const Vec3& axis, double spread, Column3& directions, double hollow) const {
    const auto depth_at = [](double degrees) {
        const double half_chord = portable::sin_turns(degrees / 720);
        return static_cast<float>(2 * half_chord * half_chord);
    };
    HWY_DYNAMIC_DISPATCH(sample_spherical_cap)(*this, axis, depth_at(hollow), depth_at(spread), directions);
}

}  // namespace plume
#endif
