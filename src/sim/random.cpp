#include "sim/random.h"

#include "core/portable_math.h"

#define HWY_TARGET_INCLUDE "sim/random.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The shifts and multipliers are those of Wellons's triple32, with half of the key mixed into each of two rounds.
HWY_INLINE Floats random_share(const Dice& dice, size_t row) {
    Words x = hn::Load(word_tag, dice.lots.data() + row) + all_words(static_cast<uint32_t>(dice.key.bits()));
    x = (x ^ hn::ShiftRight<17>(x)) * all_words(0xed5ad4bb);
    x = x ^ all_words(static_cast<uint32_t>(dice.key.bits() >> 32));
    x = (x ^ hn::ShiftRight<11>(x)) * all_words(0xac4c1b51);
    x = (x ^ hn::ShiftRight<15>(x)) * all_words(0x31848bab);
    return (hn::ConvertTo(float_tag, hn::BitCast(int_tag, hn::ShiftRight<9>(x))) + all(0.5F)) * all(0x1p-23F);
}

void roll_shares(const Dice& dice, Column& numbers) {
    for (size_t row = 0; row < dice.count; row += lanes) store(random_share(dice, row), numbers, row);
    numbers.set_uniform(false);
}

/// By Archimedes' hat-box theorem, points uniform in depth below a sphere's pole are uniform over its surface.
void roll_cap(const Dice& dice, const Vec3& axis, float least_depth, float cap_depth, Columns& directions) {
    const Vec3 tangent = tangent_to(axis);
    const Vec3 across = glm::cross(axis, tangent);
    const Dice depths = dice / "depth";
    const Dice turns = dice / "turn";
    for (size_t row = 0; row < dice.count; row += lanes) {
        const Floats depth = mix(all(least_depth), all(cap_depth), random_share(depths, row));
        const Floats turn = random_share(turns, row);
        const Floats radius = hn::Sqrt(depth * (all(2) - depth));
        store(all3(axis) * (all(1) - depth) + all3(tangent) * (radius * cos_turns(turn)) +
                  all3(across) * (radius * sin_turns(turn)),
              directions, row);
    }
    directions.set_uniform(false);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(roll_shares);
HWY_EXPORT(roll_cap);

void Dice::roll(Column& numbers) const {
    HWY_DYNAMIC_DISPATCH(roll_shares)(*this, numbers);
}

void Dice::deal(Column& numbers) const {
    constexpr uint32_t golden_share = 0x9e3779b9;
    for (size_t row = 0; row < count; ++row) {
        const uint32_t bits = lots[row] * golden_share + static_cast<uint32_t>(key.bits());
        numbers.rows[row] = (static_cast<float>(bits >> 9) + 0.5F) * 0x1p-23F;
    }
    numbers.set_uniform(false);
}

void Dice::roll_directions(const Vec3& axis, double spread, Columns& directions, double hollow) const {
    const auto depth_at = [](double degrees) {
        const double half_chord = portable::sin_turns(degrees / 720);
        return static_cast<float>(2 * half_chord * half_chord);
    };
    HWY_DYNAMIC_DISPATCH(roll_cap)(*this, axis, depth_at(hollow), depth_at(spread), directions);
}

}  // namespace plume
#endif
