#include "sim/motion.h"

#include <bit>

#define HWY_TARGET_INCLUDE "sim/motion.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

size_t fill_ages(const Block& block, Clock clock, double tick, Column& age) {
    // Split the step into high and low parts. The high part has few enough bits that its multiples are exact, so that
    // 60 steps of 1/60 s sum to exactly 1.
    const double step = 1 / clock.steps_per_second;
    const auto coarse = std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(step)) & 0xffff0000);
    const auto fine = static_cast<float>(step - coarse);
    const double next_tick = std::ceil(tick);
    const Floats early = all(static_cast<float>((next_tick - tick) * step));
    const Ints now = all_ints(static_cast<int32_t>(next_tick));

    const auto lives_at = [&](size_t row) HWY_ATTR {
        const Ints first_step = hn::BitCast(int_tag, hn::Load(word_tag, block.first_step.data() + row));
        const Floats steps = hn::ConvertTo(float_tag, now - first_step);
        const Floats rest = steps * all(fine) + (load(block.first_age, row) - early);
        const Floats seconds = hn::Max(steps * all(coarse) + rest, all(0));
        store(seconds, age, row);
        return seconds < load(block.life, row);
    };
    age.set_uniform(false);
    const size_t count = block.count;
    size_t living = 0;
    size_t row = 0;
    for (; row + lanes <= count; row += lanes) living += hn::CountTrue(float_tag, lives_at(row));
    if (row < count) living += hn::CountTrue(float_tag, hn::And(lives_at(row), in_use(row, count)));
    return living;
}

void fill_spans(const Block& block, const Column& age_at_end, int64_t step, float seconds, Column& span) {
    for (size_t row = 0; row < block.count; row += lanes) {
        const Ints first_step = hn::BitCast(int_tag, hn::Load(word_tag, block.first_step.data() + row));
        const Mask newborn = hn::RebindMask(float_tag, first_step > all_ints(static_cast<int32_t>(step)));
        store(hn::IfThenElse(newborn, load(age_at_end, row), all(seconds)) * load(block.mobility, row), span, row);
    }
    span.set_uniform(false);
}

void cut_spans(const Block& block, const Column& age_at_start, Column& span) {
    const auto cut = [](Floats seconds, Floats travel, Floats age)
                         HWY_ATTR { return hn::Max(hn::Min(seconds, travel - age), all(0)); };
    map(span, block.count, cut, span, block.travel[0], age_at_start);
}

void zero_velocities(const Column& age_at_end, Block& block) {
    const auto halt = [](Floats speed, Floats travel, Floats age)
                          HWY_ATTR { return hn::IfThenElseZero(age < travel, speed); };
    for (Column& axis : block.velocity) map(axis, block.count, halt, axis, block.travel[0], age_at_end);
}

void fill_midway(const Block& block, const Column& span, Columns& midway) {
    const auto advance = [](Floats x, Floats v, Floats seconds) HWY_ATTR { return x + v * (seconds * all(0.5F)); };
    for (int axis = 0; axis < 3; ++axis) {
        map(midway[axis], block.count, advance, block.position[axis], block.velocity[axis], span);
    }
}

/// With z = drag × duration: decay = exp(-z), its integral is (1 - decay) / drag, and its double integral is
/// (duration - integral) / drag. Those cancel catastrophically for small z, where Taylor series take over.
HWY_INLINE void fill_factors(const Flight& flight, DragFactors& factors) {
    const bool uniform = flight.drag.uniform() && flight.span.uniform();
    for (size_t row = 0; row < (uniform ? 1 : flight.batch.count()); row += lanes) {
        const Floats drag = load(flight.drag, row);
        const Floats span = load(flight.span, row);
        const Floats z = drag * span;
        const Floats second =
            polynomial(z, 1.F / 2, -1.F / 6, 1.F / 24, -1.F / 120, 1.F / 720, -1.F / 5040, 1.F / 40320);
        const Floats first = all(1) - z * second;
        Floats kept = all(1) - z * first;
        Floats glide = span * first;
        Floats driven = span * span * second;
        const Mask heavy = z > all(0.5F);
        if (!hn::AllFalse(float_tag, heavy)) {
            kept = hn::IfThenElse(heavy, exp(hn::Neg(z)), kept);
            glide = hn::IfThenElse(heavy, (all(1) - kept) / drag, glide);
            driven = hn::IfThenElse(heavy, (span - glide) / drag, driven);
        }
        store(kept, factors.kept, row);
        store(glide, factors.glide, row);
        store(driven, factors.driven, row);
    }
    for (Column* column : {&factors.kept, &factors.glide, &factors.driven}) column->set_uniform(uniform);
}

/// Caches a column's pointer and mask in registers. Otherwise the compiler reloads the mask after every store.
struct Reader {
    const float* rows;
    size_t mask;

    explicit Reader(const Column& column) : rows(column.rows.data()), mask(column.mask) {}
    HWY_INLINE Floats operator()(size_t row) const { return hn::Load(float_tag, rows + (row & mask)); }
};

/// Reads a uniform column as a constant, so that the compiler can hoist its products out of a loop.
struct UniformReader {
    float value;

    explicit UniformReader(const Column& column) : value(column[0]) {}
    HWY_INLINE Floats operator()(size_t /*row*/) const { return all(value); }
};

template <class FactorReader, class ThrustReader>
HWY_INLINE void integrate_axis(const Flight& flight, const DragFactors& factors, int axis) {
    const Block& block = flight.batch.block;
    const size_t count = block.count;
    const FactorReader kept(factors.kept);
    const FactorReader glide(factors.glide);
    const FactorReader driven(factors.driven);
    const ThrustReader thrust(flight.thrust[axis]);
    const float* positions = block.position[axis].rows.data();
    const float* velocities = block.velocity[axis].rows.data();
    Column& end_position = flight.position[axis];
    Column& end_velocity = flight.velocity[axis];
    HWY_UNROLL(2)
    for (size_t row = 0; row < count; row += lanes) {
        const Floats v = hn::Load(float_tag, velocities + row);
        const Floats x = hn::Load(float_tag, positions + row) + (v * glide(row) + thrust(row) * driven(row));
        const Floats end_v = v * kept(row) + thrust(row) * glide(row);
        store(x, end_position, row);
        store(end_v, end_velocity, row);
    }
}

void integrate(const Flight& flight, DragFactors& factors) {
    fill_factors(flight, factors);
    for (int axis = 0; axis < 3; ++axis) {
        if (!factors.kept.uniform()) {
            integrate_axis<Reader, Reader>(flight, factors, axis);
        } else if (!flight.thrust[axis].uniform()) {
            integrate_axis<UniformReader, Reader>(flight, factors, axis);
        } else {
            integrate_axis<UniformReader, UniformReader>(flight, factors, axis);
        }
        const Column& wander = flight.wander[axis];
        if (wander.uniform() && wander[0] == 0) continue;
        const auto shift = [](Floats x, Floats speed, Floats span) HWY_ATTR { return x + speed * span; };
        map(flight.position[axis], flight.batch.count(), shift, flight.position[axis], wander, flight.span);
    }
}

void bound_state(Block& block) {
    for (int axis = 0; axis < 3; ++axis) {
        for (size_t row = 0; row < block.count; row += lanes) {
            const Floats v = clamp(load(block.velocity[axis], row), -state_bound, state_bound);
            store(hn::IfThenZeroElse(hn::Abs(v) < all(1e-20F), v), block.velocity[axis], row);
            store(clamp(load(block.position[axis], row), -state_bound, state_bound), block.position[axis], row);
        }
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(fill_ages);
HWY_EXPORT(fill_spans);
HWY_EXPORT(cut_spans);
HWY_EXPORT(zero_velocities);
HWY_EXPORT(fill_midway);
HWY_EXPORT(integrate);
HWY_EXPORT(bound_state);

size_t measure_ages(const Block& block, Clock clock, double tick, Column& age) {
    return HWY_DYNAMIC_DISPATCH(fill_ages)(block, clock, tick, age);
}

void measure_spans(const Block& block, const Column& age_at_end, int64_t step, float seconds, Column& span) {
    HWY_DYNAMIC_DISPATCH(fill_spans)(block, age_at_end, step, seconds, span);
}

void cut_spans_short(const Block& block, const Column& age_at_start, Column& span) {
    HWY_DYNAMIC_DISPATCH(cut_spans)(block, age_at_start, span);
}

void halt_arrived(const Column& age_at_end, Block& block) {
    HWY_DYNAMIC_DISPATCH(zero_velocities)(age_at_end, block);
}

void look_ahead(const Block& block, const Column& span, Columns& midway) {
    HWY_DYNAMIC_DISPATCH(fill_midway)(block, span, midway);
}

void fly(const Flight& flight, DragFactors& scratch) {
    HWY_DYNAMIC_DISPATCH(integrate)(flight, scratch);
}

void keep_in_range(Block& block) {
    HWY_DYNAMIC_DISPATCH(bound_state)(block);
}

}  // namespace plume
#endif
