#include "splat/spine.h"

#define HWY_TARGET_INCLUDE "splat/spine.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void place_tails(const Batch& batch, const Column& seconds, Columns& places) {
    for (size_t row = 0; row < batch.count(); row += lanes) {
        const Floats flight = hn::Min(load(seconds, row), load(batch.age, row));
        store(load(batch.block.position, row) - load(batch.block.velocity, row) * flight, places, row);
    }
}

void place_past(const Batch& batch, const History& history, size_t place, Columns& places, Column& shares) {
    const Block& block = batch.block;
    const auto remembered = [&](size_t index, size_t row) HWY_ATTR {
        const Column* columns = &block.history[History::column_of(index, 0)];
        return Floats3{load(columns[0], row), load(columns[1], row), load(columns[2], row)};
    };
    for (size_t row = 0; row < block.count; row += lanes) {
        Floats length =
            block.travel.empty() ? load(block.life, row) : hn::Min(load(block.life, row), load(block.travel[0], row));
        Floats head_age = hn::Min(load(batch.age, row), length);
        if (history.length) {
            length = all(static_cast<float>(*history.length));
            head_age = load(batch.age, row);
        }
        const Floats interval = length / all(static_cast<float>(history.segments));
        const Floats tail_age = hn::Max(head_age - length, all(0));
        const Floats age =
            (load(block.history[History::latest_column], row) - all(static_cast<float>(place))) * interval;
        Floats3 point = remembered(place, row);
        // The oldest point slides towards the next, so that the tail moves smoothly between recordings.
        if (place == history.segments) {
            point = point + (remembered(place - 1, row) - point) * clamp((tail_age - age) / interval, 0, 1);
        }
        store(point, places, row);
        store(clamp((age - tail_age) / hn::Max(head_age - tail_age, all(1e-20F)), 0, 1), shares, row);
    }
    shares.set_uniform(false);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(place_tails);
HWY_EXPORT(place_past);

void line_point(const Batch& batch, const Column& seconds, size_t index, Columns& places, Column& shares) {
    shares.fill(index == 0 ? 1 : 0);
    if (index > 0) return HWY_DYNAMIC_DISPATCH(place_tails)(batch, seconds, places);
    places = batch.block.position;
}

void trail_point(const Batch& batch, const History& history, size_t index, Columns& places, Column& shares) {
    if (index > 0) return HWY_DYNAMIC_DISPATCH(place_past)(batch, history, index - 1, places, shares);
    shares.fill(1);
    places = batch.block.position;
}

}  // namespace plume
#endif
