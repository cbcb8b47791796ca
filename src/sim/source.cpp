#include "sim/source.h"

#include <algorithm>

namespace plume {
namespace {

const Value& velocity_or_speed(const Emitter& emitter) {
    if (const auto* cone = std::get_if<Cone>(&emitter.velocity)) return cone->speed;
    return std::get<VectorValue>(emitter.velocity);
}

}  // namespace

Source::Source(const Emitter& emitter, double detail, Clock clock, RandomKey key)
    : births_(emitter, detail, clock),
      clock_(clock),
      key_(key),
      shape_(emitter.shape),
      position_(emitter.position, "position"),
      velocity_(velocity_or_speed(emitter), "velocity"),
      life_(emitter.life, "life") {
    if (const auto* cone = std::get_if<Cone>(&emitter.velocity)) cone_ = *cone;
    if (emitter.flicker) flicker_.emplace(*emitter.flicker, key / "flicker");
}

void Source::date(uint64_t first_id, Block& block, Column& times) const {
    double next_tick = 0;
    uint64_t born_by_then = 0;
    for (size_t row = 0; row < block.count; ++row) {
        const uint64_t id = first_id + row;
        const double tick = births_.tick_of(id);
        // The count, and not the rounded instant, says which step a birth belongs to.
        if (id >= born_by_then) {
            next_tick = std::max(0.0, std::ceil(tick) - 1);
            while ((born_by_then = births_.count_by(next_tick)) <= id) ++next_tick;
        }
        block.ids[row] = static_cast<uint32_t>(id);
        block.first_step[row] = static_cast<uint32_t>(next_tick);
        block.first_age.rows[row] = static_cast<float>(std::max(0.0, next_tick - tick) / clock_.steps_per_second);
        times.rows[row] = static_cast<float>(clock_.time_of(tick));
    }
}

void Source::spawn(uint64_t first_id, size_t count, Block& block) const {
    block.count = count;
    Column times;
    date(first_id, block, times);
    Column one;
    one.fill(1);
    const Batch batch{block, block.first_age, 0, key_};

    Columns offsets;
    position_.evaluate(batch, block.position, &times);
    std::visit([&](const auto& shape) { shape.scatter(batch.dice() / "shape", offsets); }, shape_);
    add_scaled(block.position, one, offsets, count);

    if (cone_) {
        Column speed;
        velocity_.evaluate(batch, {&speed, 1}, &times);
        (batch.dice() / "cone").roll_directions(glm::normalize(cone_->direction), cone_->spread, block.velocity);
        for (Column& axis : block.velocity) multiply(axis, speed, count);
    } else {
        velocity_.evaluate(batch, block.velocity, &times);
    }

    life_.evaluate(batch, {&block.life, 1}, &times);
    if (flicker_) flicker_->shorten(block.position, times, count, block.life);
    block.birth_height = block.position[1];
    block.mobility.fill(1);
    for (Column* column : block.columns()) spread(*column, count);
}

}  // namespace plume
