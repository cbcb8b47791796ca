#include "sim/step/state_limits.h"

#include <algorithm>
#include <span>

#include "sim/particles/trail_history.h"

#define HWY_TARGET_INCLUDE "sim/step/state_limits.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Whether rounding a coordinate to floats would lose part of its motion: it is both far out and slow.
class RoundingLossTest {
public:
    /// Each step is rounded by up to 2^-24 of the coordinate. That is under 0.2% of a step longer than 2^-15 of it, and
    /// under 0.25 mm/s where such a step would be slower than 1/8 m/s.
    explicit RoundingLossTest(Clock clock) : speed_per_metre_(static_cast<float>(0x1p-15 * clock.steps_per_second)) {}

    HWY_INLINE Mask operator()(Floats x, Floats v) const {
        return hn::Max(hn::Abs(v), broadcast(0.125F)) < hn::Abs(x) * broadcast(speed_per_metre_);
    }

private:
    float speed_per_metre_;
};

bool clamp_state_kernel(Block& block, Clock clock) {
    const RoundingLossTest loses_motion(clock);
    const size_t count = block.count;
    Mask any_loses = first_lanes(0);
    for (int axis = 0; axis < 3; ++axis) {
        float* positions = block.position[axis].rows.data();
        float* velocities = block.velocity[axis].rows.data();
        for (size_t row = 0; row < count; row += lanes) {
            const Floats v = clamp(hn::Load(float_tag, velocities + row), -max_state_magnitude, max_state_magnitude);
            const Floats x = clamp(hn::Load(float_tag, positions + row), -max_state_magnitude, max_state_magnitude);
            hn::Store(hn::IfThenZeroElse(hn::Abs(v) < broadcast(1e-20F), v), float_tag, velocities + row);
            hn::Store(x, float_tag, positions + row);
            any_loses = hn::Or(any_loses, loses_motion(x, v));
        }
    }
    return !hn::AllFalse(float_tag, any_loses);
}

void track_residuals_kernel(Block& block, Clock clock) {
    const RoundingLossTest loses_motion(clock);
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats3 x = load(block.position, row);
        const Floats3 v = load(block.velocity, row);
        const Mask loses = hn::Or(hn::Or(loses_motion(x.x, v.x), loses_motion(x.y, v.y)), loses_motion(x.z, v.z));
        if (hn::AllFalse(float_tag, hn::And(loses, active_lanes(row, block.count)))) continue;
        block.residual.resize(Residual::count);
        Column& is_tracked = block.residual[Residual::is_tracked];
        store(hn::IfThenElse(loses, broadcast(1), load(is_tracked, row)), is_tracked, row);
    }
}

bool exceeds_max_state_kernel(const Block& block) {
    const auto magnitude = [](const Column& column, size_t row)
                               HWY_ATTR { return hn::Abs(hn::Load(float_tag, column.rows.data() + row)); };
    const auto largest_in = [&](const Column3& columns, size_t row) HWY_ATTR {
        return hn::Max(hn::Max(magnitude(columns[0], row), magnitude(columns[1], row)), magnitude(columns[2], row));
    };
    const auto exceeds = [&](size_t row) HWY_ATTR {
        Floats largest = hn::Max(largest_in(block.position, row), largest_in(block.velocity, row));
        for (size_t column = TrailHistory::column_of(0, 0); column < block.history.size(); ++column) {
            largest = hn::Max(largest, magnitude(block.history[column], row));
        }
        return largest > broadcast(max_state_magnitude);
    };
    Mask any_exceeds = first_lanes(0);
    size_t row = 0;
    for (; row + lanes <= block.count; row += lanes) any_exceeds = hn::Or(any_exceeds, exceeds(row));
    if (row < block.count) any_exceeds = hn::Or(any_exceeds, hn::And(exceeds(row), active_lanes(row, block.count)));
    return !hn::AllFalse(float_tag, any_exceeds);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(clamp_state_kernel);
HWY_EXPORT(track_residuals_kernel);
HWY_EXPORT(exceeds_max_state_kernel);

bool clamp_state(Block& block, Clock clock) {
    return HWY_DYNAMIC_DISPATCH(clamp_state_kernel)(block, clock);
}

bool exceeds_max_state(const Block& block) {
    return HWY_DYNAMIC_DISPATCH(exceeds_max_state_kernel)(block);
}

void clamp_to_max_state(Block& block) {
    const auto clamp_column = [&](Column& column) {
        for (float& value : std::span(column.rows).first(block.count)) {
            value = std::clamp(value, -max_state_magnitude, max_state_magnitude);
        }
    };
    std::ranges::for_each(block.position, clamp_column);
    std::ranges::for_each(block.velocity, clamp_column);
    for (size_t column = TrailHistory::column_of(0, 0); column < block.history.size(); ++column) {
        clamp_column(block.history[column]);
    }
}

void track_residuals(Block& block, Clock clock) {
    HWY_DYNAMIC_DISPATCH(track_residuals_kernel)(block, clock);
}

}  // namespace plume
#endif
