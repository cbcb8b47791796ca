#include "sim/step/integrator.h"

#include <bit>
#include <cmath>

#define HWY_TARGET_INCLUDE "sim/step/integrator.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

size_t compute_ages_kernel(const Block& block, Clock clock, double tick, Column& age) {
    // Split the step into high and low parts. The high part has few enough bits that its multiples are exact, so that
    // 60 steps of 1/60 s sum to exactly 1.
    const double step_seconds = 1 / clock.steps_per_second;
    const auto step_high = std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(step_seconds)) & 0xffff0000);
    const auto step_low = static_cast<float>(step_seconds - step_high);
    const double next_tick = std::ceil(tick);
    const Floats until_next_tick = broadcast(static_cast<float>((next_tick - tick) * step_seconds));
    const Ints now = broadcast_int(static_cast<int32_t>(next_tick));

    const auto store_age_and_test_alive = [&](size_t row) HWY_ATTR {
        const Ints first_step = hn::BitCast(int_tag, hn::Load(uint_tag, block.first_step.data() + row));
        const Floats steps = hn::ConvertTo(float_tag, now - first_step);
        const Floats remainder = steps * broadcast(step_low) + (load(block.first_age, row) - until_next_tick);
        const Floats seconds = hn::Max(steps * broadcast(step_high) + remainder, broadcast(0));
        store(seconds, age, row);
        return seconds < load(block.life, row);
    };
    age.set_uniform(false);
    const size_t count = block.count;
    size_t alive_count = 0;
    size_t row = 0;
    for (; row + lanes <= count; row += lanes) alive_count += hn::CountTrue(float_tag, store_age_and_test_alive(row));
    if (row < count) {
        alive_count += hn::CountTrue(float_tag, hn::And(store_age_and_test_alive(row), active_lanes(row, count)));
    }
    return alive_count;
}

void compute_durations_kernel(const Block& block, const Column& age_at_end, int64_t step, float seconds,
                              Column& duration) {
    for (size_t row = 0; row < block.count; row += lanes) {
        const Ints first_step = hn::BitCast(int_tag, hn::Load(uint_tag, block.first_step.data() + row));
        const Mask newborn = hn::RebindMask(float_tag, first_step > broadcast_int(static_cast<int32_t>(step)));
        store(hn::IfThenElse(newborn, load(age_at_end, row), broadcast(seconds)) * load(block.mobility, row), duration,
              row);
    }
    duration.set_uniform(false);
}

void clip_durations_kernel(const Block& block, const Column& age_at_start, Column& duration) {
    const auto clip = [](Floats seconds, Floats travel, Floats age)
                          HWY_ATTR { return hn::Max(hn::Min(seconds, travel - age), broadcast(0)); };
    map_rows(duration, block.count, clip, duration, block.travel_time[0], age_at_start);
}

void stop_after_travel_kernel(const Column& age_at_end, Block& block) {
    const auto stop = [](Floats speed, Floats travel, Floats age)
                          HWY_ATTR { return hn::IfThenElseZero(age < travel, speed); };
    for (Column& axis : block.velocity) map_rows(axis, block.count, stop, axis, block.travel_time[0], age_at_end);
}

void predict_midpoints_kernel(const Block& block, const Column& duration, Column3& midpoint) {
    const auto advance = [](Floats x, Floats v, Floats seconds)
                             HWY_ATTR { return x + v * (seconds * broadcast(0.5F)); };
    for (int axis = 0; axis < 3; ++axis) {
        map_rows(midpoint[axis], block.count, advance, block.position[axis], block.velocity[axis], duration);
    }
}

/// With z = drag × duration: decay = exp(-z), its integral is (1 - decay) / drag, and its double integral is
/// (duration - integral) / drag. Those cancel catastrophically for small z, where Taylor series take over.
HWY_INLINE void compute_drag_factors(const StepMotion& motion, DragFactors& factors) {
    const bool uniform = motion.drag.is_uniform() && motion.duration.is_uniform();
    for (size_t row = 0; row < (uniform ? 1 : motion.batch.count()); row += lanes) {
        const Floats drag = load(motion.drag, row);
        const Floats duration = load(motion.duration, row);
        const Floats z = drag * duration;
        const Floats phi2 = polynomial(z, 1.F / 2, -1.F / 6, 1.F / 24, -1.F / 120, 1.F / 720, -1.F / 5040, 1.F / 40320);
        const Floats phi1 = broadcast(1) - z * phi2;
        Floats decay = broadcast(1) - z * phi1;
        Floats decay_integral = duration * phi1;
        Floats decay_double_integral = duration * duration * phi2;
        const Mask use_closed_form = z > broadcast(0.5F);
        if (!hn::AllFalse(float_tag, use_closed_form)) {
            decay = hn::IfThenElse(use_closed_form, exp(hn::Neg(z)), decay);
            decay_integral = hn::IfThenElse(use_closed_form, (broadcast(1) - decay) / drag, decay_integral);
            decay_double_integral =
                hn::IfThenElse(use_closed_form, (duration - decay_integral) / drag, decay_double_integral);
        }
        store(decay, factors.decay, row);
        store(decay_integral, factors.decay_integral, row);
        store(decay_double_integral, factors.decay_double_integral, row);
    }
    for (Column* column : {&factors.decay, &factors.decay_integral, &factors.decay_double_integral}) {
        column->set_uniform(uniform);
    }
}

/// Caches a column's pointer and mask in registers. Otherwise the compiler reloads the mask after every store.
struct ColumnReader {
    const float* rows;
    size_t mask;

    explicit ColumnReader(const Column& column) : rows(column.rows.data()), mask(column.mask) {}
    HWY_INLINE Floats operator()(size_t row) const { return hn::Load(float_tag, rows + (row & mask)); }
};

/// Reads a uniform column as a constant, so that the compiler can hoist its products out of a loop.
struct UniformReader {
    float value;

    explicit UniformReader(const Column& column) : value(column[0]) {}
    HWY_INLINE Floats operator()(size_t /*row*/) const { return broadcast(value); }
};

template <class FactorReader, class AccelerationReader>
HWY_INLINE void integrate_axis(const StepMotion& motion, const DragFactors& factors, int axis) {
    const Block& block = motion.batch.block;
    const size_t count = block.count;
    const FactorReader decay(factors.decay);
    const FactorReader decay_integral(factors.decay_integral);
    const FactorReader decay_double_integral(factors.decay_double_integral);
    const AccelerationReader acceleration(motion.acceleration[axis]);
    const float* positions = block.position[axis].rows.data();
    const float* velocities = block.velocity[axis].rows.data();
    Column& end_position = motion.position[axis];
    Column& end_velocity = motion.velocity[axis];
    HWY_UNROLL(2)
    for (size_t row = 0; row < count; row += lanes) {
        const Floats v = hn::Load(float_tag, velocities + row);
        const Floats x = hn::Load(float_tag, positions + row) +
                         (v * decay_integral(row) + acceleration(row) * decay_double_integral(row));
        const Floats end_v = v * decay(row) + acceleration(row) * decay_integral(row);
        store(x, end_position, row);
        store(end_v, end_velocity, row);
    }
}

HWY_INLINE void integrate_plain(const StepMotion& motion, const DragFactors& factors, int axis) {
    if (!factors.decay.is_uniform()) {
        integrate_axis<ColumnReader, ColumnReader>(motion, factors, axis);
    } else if (!motion.acceleration[axis].is_uniform()) {
        integrate_axis<UniformReader, ColumnReader>(motion, factors, axis);
    } else {
        integrate_axis<UniformReader, UniformReader>(motion, factors, axis);
    }
    const Column& drift = motion.drift[axis];
    if (drift.is_uniform() && drift[0] == 0) return;
    const auto shift = [](Floats x, Floats speed, Floats duration) HWY_ATTR { return x + speed * duration; };
    map_rows(motion.position[axis], motion.batch.count(), shift, motion.position[axis], drift, motion.duration);
}

/// Untracked particles get the very bits of `integrate_plain`, so that none depends on the block that it is in.
HWY_NOINLINE void integrate_compensated(const StepMotion& motion, const DragFactors& factors, int axis) {
    const Block& block = motion.batch.block;
    const Column& is_tracked = block.residual[Residual::is_tracked];
    Column end_position;
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats start = load(block.position[axis], row);
        const Floats move = load(block.velocity[axis], row) * load(factors.decay_integral, row) +
                            load(motion.acceleration[axis], row) * load(factors.decay_double_integral, row) +
                            load(motion.drift[axis], row) * load(motion.duration, row) +
                            load(block.residual[axis], row);
        const Floats end = start + move;
        store(end, end_position, row);
        store(hn::IfThenElseZero(load(is_tracked, row) > broadcast(0), move - (end - start)), (*motion.residual)[axis],
              row);
    }
    integrate_plain(motion, factors, axis);
    const auto choose = [](Floats tracked, Floats compensated, Floats plain)
                            HWY_ATTR { return hn::IfThenElse(tracked > broadcast(0), compensated, plain); };
    map_rows(motion.position[axis], block.count, choose, is_tracked, end_position, motion.position[axis]);
}

void integrate_kernel(const StepMotion& motion, DragFactors& factors) {
    compute_drag_factors(motion, factors);
    for (int axis = 0; axis < 3; ++axis) {
        if (motion.residual == nullptr) {
            integrate_plain(motion, factors, axis);
        } else {
            integrate_compensated(motion, factors, axis);
        }
    }
}

void clip_flight_to_life_kernel(const ParticleBatch& batch, Column& before, Column& after) {
    const Block& block = batch.block;
    expand_uniform(before, block.count);
    expand_uniform(after, block.count);
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats age = load(batch.age, row);
        Floats end_age = load(block.life, row);
        if (!block.travel_time.empty()) end_age = hn::Min(end_age, load(block.travel_time[0], row));
        const Mask is_flying = age < end_age;
        store(hn::IfThenElseZero(is_flying, hn::Min(load(before, row), age)), before, row);
        store(hn::IfThenElseZero(is_flying, hn::Min(load(after, row), end_age - age)), after, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(compute_ages_kernel);
HWY_EXPORT(compute_durations_kernel);
HWY_EXPORT(clip_durations_kernel);
HWY_EXPORT(stop_after_travel_kernel);
HWY_EXPORT(clip_flight_to_life_kernel);
HWY_EXPORT(predict_midpoints_kernel);
HWY_EXPORT(integrate_kernel);

size_t compute_ages(const Block& block, Clock clock, double tick, Column& age) {
    return HWY_DYNAMIC_DISPATCH(compute_ages_kernel)(block, clock, tick, age);
}

void compute_durations(const Block& block, const Column& age_at_end, int64_t step, float seconds, Column& duration) {
    HWY_DYNAMIC_DISPATCH(compute_durations_kernel)(block, age_at_end, step, seconds, duration);
}

void clip_durations_to_travel(const Block& block, const Column& age_at_start, Column& duration) {
    HWY_DYNAMIC_DISPATCH(clip_durations_kernel)(block, age_at_start, duration);
}

void stop_after_travel(const Column& age_at_end, Block& block) {
    HWY_DYNAMIC_DISPATCH(stop_after_travel_kernel)(age_at_end, block);
}

void clip_flight_to_life(const ParticleBatch& batch, Column& before, Column& after) {
    HWY_DYNAMIC_DISPATCH(clip_flight_to_life_kernel)(batch, before, after);
}

void predict_midpoints(const Block& block, const Column& duration, Column3& midpoint) {
    HWY_DYNAMIC_DISPATCH(predict_midpoints_kernel)(block, duration, midpoint);
}

void integrate(const StepMotion& motion, DragFactors& scratch) {
    HWY_DYNAMIC_DISPATCH(integrate_kernel)(motion, scratch);
}

}  // namespace plume
#endif
