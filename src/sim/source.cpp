#include "sim/source.h"

#include <algorithm>
#include <cmath>

#include "core/rotation.h"

namespace plume {
namespace {

const Value& velocity_or_speed(const Emitter& emitter) {
    if (const auto* cone = std::get_if<Cone>(&emitter.velocity)) return cone->speed;
    return std::get<VectorValue>(emitter.velocity);
}

Spline mean_of(Value value) {
    value.min = value.max = 0.5 * (value.min + value.max);
    return Spline(value);
}

/// The rotation that takes Y to the unit vector `up`, with Z pointing as far upward as it can. Identity if `up` is Y.
Rotation upright_along(const Vec3& up) {
    const Vec3 across = unit_or({-up.z, 0, up.x}, {1, 0, 0});
    return {across, up, glm::cross(across, up)};
}

}  // namespace

Source::Source(const Emitter& emitter, double detail, Clock clock, RandomKey key)
    : emitter_(emitter),
      births_(emitter, detail, clock),
      clock_(clock),
      key_(key),
      scatter_(scatter_of(emitter.shape)),
      position_(emitter.position, "position"),
      rotation_(emitter.rotation, "rotation"),
      velocity_(velocity_or_speed(emitter), "velocity"),
      life_(emitter.life, "life"),
      travel_(emitter.travel.value_or(0), "travel"),
      mean_position_(mean_of(emitter.position)),
      mean_rotation_(mean_of(emitter.rotation)) {
    if (emitter.flicker) flicker_.emplace(*emitter.flicker, key / "flicker", clock.period());
}

/// Sets the ids, seeds and birth times from the schedule. `times` gets each birth's scene time.
void Source::date(uint64_t first_id, Block& block, Column& times) const {
    double next_tick = 0;
    uint64_t born_by_then = 0;
    for (size_t row = 0; row < block.count; ++row) {
        const uint64_t id = first_id + row;
        const double tick = births_.tick_of(id);
        // The schedule's count decides which step a birth belongs to, since the birth time is subject to rounding.
        if (id >= born_by_then) {
            next_tick = std::max(0.0, std::ceil(tick) - 1);
            while ((born_by_then = births_.count_by(next_tick)) <= id) ++next_tick;
        }
        block.ids[row] = static_cast<uint32_t>(id);
        block.lots[row] = static_cast<uint32_t>(births_.lot_of(id));
        block.first_step[row] = static_cast<uint32_t>(next_tick);
        block.first_age.rows[row] = static_cast<float>(std::max(0.0, next_tick - tick) / clock_.steps_per_second);
        times.rows[row] = static_cast<float>(clock_.scene_time(tick));
    }
}

/// Sets the ids, seeds and birth times from spawn events. `row_spawns` gets the event of each row.
void Source::date(uint64_t first_id, std::span<const Origin> origins, Block& block, Column& times,
                  RowOrigins& own) const {
    auto origin = std::ranges::upper_bound(origins, first_id, {}, &Origin::first_id) - 1;
    for (size_t row = 0; row < block.count; ++row) {
        const uint64_t id = first_id + row;
        while (id >= origin->first_id + origin->count) ++origin;
        own[row] = &*origin;
        const auto next_tick = static_cast<double>(origin->step + 1);
        block.ids[row] = static_cast<uint32_t>(id);
        block.lots[row] = origin->first_lot + static_cast<uint32_t>(id - origin->first_id);
        block.first_step[row] = static_cast<uint32_t>(next_tick);
        block.first_age.rows[row] = static_cast<float>((next_tick - origin->tick) / clock_.steps_per_second);
        times.rows[row] = static_cast<float>(clock_.scene_time(origin->tick));
    }
}

/// The initial velocity in the emitter's local frame.
void Source::launch(const Batch& batch, const Column& times, const Columns& normals, Columns& velocity) const {
    const auto* cone = std::get_if<Cone>(&emitter_.velocity);
    if (cone == nullptr) return velocity_.evaluate(batch, velocity, &times);
    Column speed;
    velocity_.evaluate(batch, {&speed, 1}, &times);
    (batch.dice() / "cone").roll_directions(glm::normalize(cone->direction), cone->spread, velocity, cone->hollow);
    for (Column& axis : velocity) multiply(axis, speed, batch.count());
    for (size_t row = 0; cone->along_normal && row < batch.count(); ++row) {
        velocity.set(row, upright_along(unit_or(normals.at(row), {0, 1, 0})) * velocity.at(row));
    }
}

/// Applies the emitter's rotation, and adds `inherit` times the emitter's own linear and rotational velocity.
void Source::turn(const Batch& batch, const Column& times, Columns& offsets, Columns& velocity) const {
    for (int axis = 0; axis < 3; ++axis) {
        spread(offsets[axis], batch.count());
        spread(velocity[axis], batch.count());
    }
    Columns angles;
    rotation_.evaluate(batch, angles, &times);
    Rotation rotation(1.0);
    for (size_t row = 0; row < batch.count(); ++row) {
        if (row == 0 || !rotation_.is_constant()) rotation = rotation_of(angles.at(row));
        const Vec3 offset = offsets.at(row);
        Vec3 carried(0.0);
        if (emitter_.inherit != 0) carried = mean_position_.slope_at(times[row]);
        if (emitter_.inherit != 0 && emitter_.rotation.curve) {
            constexpr double instant = 1e-7;
            const Rotation next = rotation_of(angles.at(row) + instant * mean_rotation_.slope_at(times[row]));
            carried += (next * offset - rotation * offset) / instant;
        }
        offsets.set(row, rotation * offset);
        velocity.set(row, rotation * velocity.at(row) + emitter_.inherit * carried);
    }
}

/// Transforms children from their parents' frames to world space, and stores what they inherit.
void Source::descend(const RowOrigins& origins, Block& block) const {
    block.heritage.resize(Heritage::count);
    Rotation frame(1.0);
    for (size_t row = 0; row < block.count; ++row) {
        const Origin& origin = *origins[row];
        if (row == 0 || origins[row - 1] != &origin) {
            frame = upright_along(glm::normalize(Vec3(origin.up))) * double{origin.scale};
        }
        block.position.set(row, Vec3(origin.position) + frame * block.position.at(row));
        block.velocity.set(row, emitter_.inherit * Vec3(origin.velocity) + frame * block.velocity.at(row));
        for (int channel = 0; channel < 3; ++channel) block.heritage[channel].rows[row] = origin.color[channel];
        block.heritage[Heritage::scale].rows[row] = origin.scale;
        block.heritage[Heritage::root_height].rows[row] = origin.root_height;
    }
}

void Source::spawn(uint64_t first_id, size_t count, std::span<const Origin> origins, Block& block) const {
    block.count = count;
    Column times;
    RowOrigins own;
    if (origins.empty()) {
        date(first_id, block, times);
    } else {
        date(first_id, origins, block, times, own);
    }

    const Batch batch{block, block.first_age, 0, key_};
    const auto* cone = std::get_if<Cone>(&emitter_.velocity);
    Columns offsets, normals;
    scatter_(batch.dice() / "shape", offsets, cone != nullptr && cone->along_normal ? &normals : nullptr);
    launch(batch, times, normals, block.velocity);
    if (emitter_.rotation != VectorValue() || emitter_.inherit != 0) turn(batch, times, offsets, block.velocity);
    Column one;
    one.fill(1);
    position_.evaluate(batch, block.position, &times);
    add_scaled(block.position, one, offsets, count);
    life_.evaluate(batch, {&block.life, 1}, &times);
    block.mobility.fill(1);
    for (Column* column : block.columns()) spread(*column, count);

    if (emitter_.parent) {
        descend(own, block);
    } else {
        block.heritage.clear();
    }
    if (flicker_) flicker_->shorten(block.position, times, count, block.life);
    block.birth_height = block.position[1];
    block.travel.resize(emitter_.travel ? 1 : 0);
    for (Column& travel : block.travel) {
        travel_.evaluate(batch, {&travel, 1}, &times);
        spread(travel, count);
    }
    if (emitter_.history) {
        emitter_.history->begin(block);
    } else {
        block.history.clear();
    }
}

}  // namespace plume
