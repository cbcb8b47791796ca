#include "splat/ribbon/centerline.h"

#define HWY_TARGET_INCLUDE "splat/ribbon/centerline.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void line_tails_simd(const ParticleBatch& batch, const Column& seconds, Column3& positions) {
    for (size_t row = 0; row < batch.count(); row += lanes) {
        const Floats flight_time = hn::Min(load(seconds, row), load(batch.age, row));
        store(load(batch.block.position, row) - load(batch.block.velocity, row) * flight_time, positions, row);
    }
}

void trail_vertices_simd(const ParticleBatch& batch, const TrailHistory& history, size_t history_index,
                         Column3& positions, Column& fractions) {
    const Block& block = batch.block;
    const auto recorded_position = [&](size_t index, size_t row) HWY_ATTR {
        const Column* columns = &block.history[TrailHistory::column_of(index, 0)];
        return Floats3{load(columns[0], row), load(columns[1], row), load(columns[2], row)};
    };
    for (size_t row = 0; row < block.count; row += lanes) {
        Floats length = block.travel_time.empty() ? load(block.life, row)
                                                  : hn::Min(load(block.life, row), load(block.travel_time[0], row));
        Floats head_age = hn::Min(load(batch.age, row), length);
        if (history.length) {
            length = broadcast(static_cast<float>(*history.length));
            head_age = load(batch.age, row);
        }
        const Floats interval = length / broadcast(static_cast<float>(history.segments));
        const Floats tail_age = hn::Max(head_age - length, broadcast(0));
        const Floats age =
            (load(block.history[TrailHistory::latest_column], row) - broadcast(static_cast<float>(history_index))) *
            interval;
        Floats3 point = recorded_position(history_index, row);
        // The oldest point slides towards the next, so that the tail moves smoothly between recordings.
        if (history_index == history.segments) {
            point =
                point + (recorded_position(history_index - 1, row) - point) * clamp((tail_age - age) / interval, 0, 1);
        }
        store(point, positions, row);
        store(clamp((age - tail_age) / hn::Max(head_age - tail_age, broadcast(1e-20F)), 0, 1), fractions, row);
    }
    fractions.set_uniform(false);
}

void line_vertex_times_simd(const ParticleBatch& batch, const Column& seconds, size_t index, float half_shutter,
                            const Column& before, const Column& after, Column& vertex_before, Column& vertex_after) {
    vertex_before.set_uniform(false);
    vertex_after.set_uniform(false);
    for (size_t row = 0; row < batch.count(); row += lanes) {
        const Floats lag = index == 0 ? broadcast(0) : load(seconds, row);
        const Floats wait = hn::Max(lag - load(batch.age, row), broadcast(0));
        store(clamp(load(before, row) - lag, 0, half_shutter), vertex_before, row);
        store(hn::Max(load(after, row) - wait, broadcast(0)), vertex_after, row);
    }
}

void blur_trail_head_simd(const ParticleBatch& batch, const TrailHistory& history, const Column& before,
                          const Column& after, bool is_tip, Column3& positions, Column& fractions) {
    const Block& block = batch.block;
    const Floats length = broadcast(static_cast<float>(history.length.value_or(infinity)));
    expand_uniform(fractions, block.count);
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats3 head = load(block.position, row);
        const Floats3 velocity = load(block.velocity, row);
        // Neither half of the fade is longer than the whole trail, which would add light.
        if (is_tip) {
            store(head + velocity * hn::Min(load(after, row), length), positions, row);
            continue;
        }
        const Floats span = hn::Max(hn::Min(load(batch.age, row), length), broadcast(1e-20F));
        const Floats seconds = hn::Min(load(before, row), span);
        const Floats cut = broadcast(1) - seconds / span;
        const Mask is_ahead = load(fractions, row) > cut;
        store(select(is_ahead, head - velocity * seconds, load(positions, row)), positions, row);
        store(hn::Min(load(fractions, row), cut), fractions, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(line_tails_simd);
HWY_EXPORT(trail_vertices_simd);
HWY_EXPORT(line_vertex_times_simd);
HWY_EXPORT(blur_trail_head_simd);

void line_vertices(const ParticleBatch& batch, const Column& seconds, size_t index, Column3& positions,
                   Column& fractions) {
    fractions.fill(index == 0 ? 1 : 0);
    if (index > 0) return HWY_DYNAMIC_DISPATCH(line_tails_simd)(batch, seconds, positions);
    positions = batch.block.position;
}

void trail_vertices(const ParticleBatch& batch, const TrailHistory& history, size_t index, Column3& positions,
                    Column& fractions) {
    if (index > 0) return HWY_DYNAMIC_DISPATCH(trail_vertices_simd)(batch, history, index - 1, positions, fractions);
    fractions.fill(1);
    positions = batch.block.position;
}

void line_vertex_times(const ParticleBatch& batch, const Column& seconds, size_t index, float half_shutter,
                       const Column& before, const Column& after, Column& vertex_before, Column& vertex_after) {
    HWY_DYNAMIC_DISPATCH(line_vertex_times_simd)
    (batch, seconds, index, half_shutter, before, after, vertex_before, vertex_after);
}

void blur_trail_head(const ParticleBatch& batch, const TrailHistory& history, const Column& before, const Column& after,
                     bool is_tip, Column3& positions, Column& fractions) {
    HWY_DYNAMIC_DISPATCH(blur_trail_head_simd)(batch, history, before, after, is_tip, positions, fractions);
}

}  // namespace plume
#endif
