#include "sim/emit/spawner.h"

#include <algorithm>
#include <cmath>

#include "geometry/rotation.h"
#include "sim/air/sources/shape_distance.h"
#include "sim/collide/surface_queries.h"
#include "sim/emit/flame_sampler.h"
#include "sim/emit/shapes/model.h"
#include "sim/simulation_setup.h"
#include "sim/step/state_limits.h"

namespace plume {
namespace {

const Value& velocity_or_speed(const Emitter& emitter) {
    if (const auto* cone = std::get_if<VelocityCone>(&emitter.velocity)) return cone->speed;
    return std::get<VectorValue>(emitter.velocity);
}

/// A model becomes its mesh at time 0. Other shapes are unchanged.
Shape shape_at_start(const Shape& shape) {
    const auto* model = std::get_if<ModelSurface>(&shape);
    return model != nullptr ? MeshShape{.file = {model->node, model->surface->start_mesh()}} : shape;
}

Spline mean_of(Value value) {
    value.min = value.max = 0.5 * (value.min + value.max);
    return Spline(value);
}

/// The rotation that takes Y to the unit vector `up`, with Z pointing as far upward as it can. Identity if `up` is Y.
Rotation frame_from_up(const Vec3& up) {
    const Vec3 side = normalize_or({-up.z, 0, up.x}, {1, 0, 0});
    return {side, up, glm::cross(side, up)};
}

void begin_step(PointSweeper& sweeper, const EmitterColliders& colliders, const Clock& clock, int64_t step) {
    const auto start_tick = static_cast<double>(step);
    sweeper.begin(colliders, clock.scene_time(step, start_tick), clock.scene_time(step, start_tick + 1));
}

}  // namespace

const Goal* holding_goal(const SimulationSetup& setup, const Emitter& emitter) {
    const Goal* last = nullptr;
    for (const Force& force : setup.forces) {
        if (std::holds_alternative<Goal>(force.kind) && force.affects.includes(emitter.name))
            last = &std::get<Goal>(force.kind);
    }
    return emitter.wipe && emitter.wipe->holds() ? last : nullptr;
}

Spawner::Spawner(const SimulationSetup& setup, const Emitter& emitter)
    : emitter_(emitter),
      births_(emitter, emitter.effective_detail(setup.detail), setup.clock_of(emitter)),
      clock_(setup.clock_of(emitter)),
      key_(setup.key_of(emitter)),
      history_(setup.look_inputs_of(emitter).history),
      shape_sampler_(make_shape_sampler(emitter.shape)),
      position_(emitter.position, "position"),
      rotation_(emitter.rotation, "rotation"),
      velocity_(velocity_or_speed(emitter), "velocity"),
      life_(emitter.life, "life"),
      travel_(emitter.travel.value_or(0), "travel"),
      mean_position_(mean_of(emitter.position)),
      mean_rotation_(mean_of(emitter.rotation)) {
    if (emitter.flicker) flicker_.emplace(*emitter.flicker, key_ / "flicker", clock_.period());
    const Goal* goal = holding_goal(setup, emitter);
    if (goal != nullptr) goal_sampler_ = make_shape_sampler(shape_at_start(goal->shape));
    if (emitter.wipe)
        wipe_.emplace(*emitter.wipe, air::shape_bounds(goal != nullptr ? shape_at_start(goal->shape) : emitter.shape),
                      setup.key_of(emitter.instance) / "wipe");
    if (const Shape* shape = setup.color_source_of(emitter)) colors_ = picture_of(*shape);
    const auto* model = std::get_if<ModelSurface>(&emitter.shape);
    if (model == nullptr) return;
    // A deforming collider is posed once a step, and what is born on it must agree.
    const bool may_be_collider = std::ranges::any_of(setup.colliders, [&](const Collider& collider) {
        return collider.deforms_with(*model->surface) && collider.affects.includes(emitter.name);
    });
    surface_sampler_ = std::make_shared<const SurfaceSampler>(model->surface, clock_, may_be_collider ? 1 : 4);
}

/// Sets the ids, seeds and birth times from the schedule. `times` gets each birth's scene time.
void Spawner::assign_birth_times(uint64_t first_id, Block& block, Column& times) const {
    double next_tick = 0;
    uint64_t born_by_next_tick = 0;
    for (size_t row = 0; row < block.count; ++row) {
        const uint64_t id = first_id + row;
        const double tick = births_.tick_of(id);
        // The schedule's count decides which step a birth belongs to, since the birth time is subject to rounding.
        if (id >= born_by_next_tick) {
            next_tick = std::max(0.0, std::ceil(tick) - 1);
            while ((born_by_next_tick = births_.count_by(next_tick)) <= id) ++next_tick;
        }
        block.ids[row] = static_cast<uint32_t>(id);
        block.seeds[row] = static_cast<uint32_t>(births_.seed_of(id));
        block.first_step[row] = static_cast<uint32_t>(next_tick);
        block.first_age.rows[row] = static_cast<float>(std::max(0.0, next_tick - tick) / clock_.steps_per_second);
        times.rows[row] = static_cast<float>(clock_.scene_time(tick));
    }
}

/// Sets the ids, seeds and birth times from spawn events. `row_spawns` gets the event of each row.
void Spawner::assign_birth_times(uint64_t first_id, std::span<const SpawnEvent> spawns, Block& block, Column& times,
                                 RowSpawns& row_spawns) const {
    auto event = std::ranges::upper_bound(spawns, first_id, {}, &SpawnEvent::first_id) - 1;
    for (size_t row = 0; row < block.count; ++row) {
        const uint64_t id = first_id + row;
        while (id >= event->first_id + event->count) ++event;
        row_spawns[row] = &*event;
        const auto next_tick = static_cast<double>(event->step + 1);
        block.ids[row] = static_cast<uint32_t>(id);
        block.seeds[row] = event->first_seed + static_cast<uint32_t>(id - event->first_id);
        block.first_step[row] = static_cast<uint32_t>(next_tick);
        block.first_age.rows[row] = static_cast<float>((next_tick - event->tick) / clock_.steps_per_second);
        times.rows[row] = static_cast<float>(clock_.scene_time(event->tick));
    }
}

/// The initial velocity in the emitter's local frame.
void Spawner::sample_velocity(const ParticleBatch& batch, const Column& times, const Column3& normals,
                              Column3& velocity) const {
    const auto* cone = std::get_if<VelocityCone>(&emitter_.velocity);
    if (cone == nullptr) return velocity_.evaluate(batch, velocity, &times);
    Column speed;
    velocity_.evaluate(batch, {&speed, 1}, &times);
    (batch.rng() / "cone").uniform_cone(glm::normalize(cone->direction), cone->spread, velocity, cone->hollow);
    for (Column& axis : velocity) multiply(axis, speed, batch.count());
    for (size_t row = 0; cone->along_normal && row < batch.count(); ++row) {
        velocity.set(row, frame_from_up(normalize_or(normals.at(row), {0, 1, 0})) * velocity.at(row));
    }
}

/// The positions and the initial velocities, in the emitter's local frame.
void Spawner::sample_shape(const ParticleBatch& batch, const Column& times, Column3& offsets, Column3& velocity) const {
    Column3 normals;
    if (!surface_sampler_) {
        const auto* cone = std::get_if<VelocityCone>(&emitter_.velocity);
        shape_sampler_(batch.rng() / "shape", offsets, cone != nullptr && cone->along_normal ? &normals : nullptr);
        return sample_velocity(batch, times, normals, velocity);
    }
    Column3 surface_velocity;
    surface_sampler_->sample(batch.rng() / "shape", batch.block, offsets, normals,
                             emitter_.inherit != 0 ? &surface_velocity : nullptr);
    sample_velocity(batch, times, normals, velocity);
    Column inherit;
    inherit.fill(static_cast<float>(emitter_.inherit));
    add_scaled(velocity, inherit, surface_velocity, batch.count());
}

/// Applies the emitter's rotation, and adds `inherit` times the emitter's own linear and rotational velocity.
void Spawner::apply_emitter_motion(const ParticleBatch& batch, const Column& times, Column3& offsets,
                                   Column3& velocity) const {
    for (int axis = 0; axis < 3; ++axis) {
        expand_uniform(offsets[axis], batch.count());
        expand_uniform(velocity[axis], batch.count());
    }
    Column3 angles;
    rotation_.evaluate(batch, angles, &times);
    Rotation rotation(1.0);
    for (size_t row = 0; row < batch.count(); ++row) {
        if (row == 0 || !rotation_.is_constant()) rotation = euler_rotation(angles.at(row));
        const Vec3 offset = offsets.at(row);
        Vec3 emitter_velocity(0.0);
        if (emitter_.inherit != 0) emitter_velocity = mean_position_.derivative_at(times[row]);
        if (emitter_.inherit != 0 && emitter_.rotation.curve) {
            constexpr double epsilon = 1e-7;
            const Rotation next = euler_rotation(angles.at(row) + epsilon * mean_rotation_.derivative_at(times[row]));
            emitter_velocity += (next * offset - rotation * offset) / epsilon;
        }
        offsets.set(row, rotation * offset);
        velocity.set(row, rotation * velocity.at(row) + emitter_.inherit * emitter_velocity);
    }
}

/// Transforms particles to world space from the frame that the emitter is attached to, as it is at each birth.
void Spawner::apply_attachment(Block& block) const {
    const MovingFrame& frame = *emitter_.attach.frame;
    std::optional<double> posed_at;
    Pose pose;
    Pose rate;  // of change, element by element
    for (size_t row = 0; row < block.count; ++row) {
        const BirthInstant birth = BirthInstant::of(block, row, clock_);
        const double time = clock_.scene_time(birth.step, birth.tick);
        if (std::exchange(posed_at, time) != time) {
            pose = frame.at(time);
            if (emitter_.inherit != 0) rate = frame.derivative_at(time);
        }
        const Vec3 local = block.position.at(row);
        block.position.set(row, pose.to_world(local));
        block.velocity.set(row, pose.rotation * block.velocity.at(row) + emitter_.inherit * rate.to_world(local));
    }
}

/// Multiplies the colours of an `image` shape into `Block::inherited`, where a child has those of its parent.
void Spawner::apply_colors(const Rng& rng, Block& block) const {
    if (block.inherited.empty()) {
        block.inherited.resize(Inherited::count);
        for (Column& column : block.inherited) column.rows.fill(1);
        block.inherited[Inherited::root_height] = block.position[1];
    }
    Column3 colors;
    colors_->sample_colors(rng, colors);
    for (size_t channel = 0; channel < 3; ++channel)
        multiply(block.inherited[Inherited::red + channel], colors[channel], block.count);
}

/// Transforms children from their parents' frames to world space, and stores what they inherit.
void Spawner::apply_parent_frame(const RowSpawns& spawns, Block& block) const {
    block.inherited.resize(Inherited::count);
    Rotation frame(1.0);
    for (size_t row = 0; row < block.count; ++row) {
        const SpawnEvent& event = *spawns[row];
        if (row == 0 || spawns[row - 1] != &event) {
            frame = frame_from_up(glm::normalize(Vec3(event.up))) * double{event.scale};
        }
        block.position.set(row, Vec3(event.position) + frame * block.position.at(row));
        block.velocity.set(row, emitter_.inherit * Vec3(event.velocity) + frame * block.velocity.at(row));
        for (int channel = 0; channel < 3; ++channel) block.inherited[channel].rows[row] = event.color[channel];
        block.inherited[Inherited::scale].rows[row] = event.scale;
        block.inherited[Inherited::root_height].rows[row] = event.root_height;
    }
}

/// Sweeps each child from its parent to its own position, so that one that would start behind a surface starts on it.
void Spawner::keep_on_parents_side(const RowSpawns& spawns, const EmitterColliders& colliders, Block& block) const {
    static thread_local PointSweeper sweeper;
    for (size_t row = 0; row < block.count; ++row) {
        const SpawnEvent& event = *spawns[row];
        if (row == 0 || spawns[row - 1]->step != event.step) begin_step(sweeper, colliders, clock_, event.step);
        // Where the parent had no room, the child is crushed at once.
        if (!event.has_room && sweeper.has_bodies()) block.life.rows[row] = 0;
        const Vec3 position = block.position.at(row);
        if (position == Vec3(event.position)) continue;
        const double time = clock_.scene_time(event.step, event.tick);
        const Vec3 parent = sweeper.lift_to_front(event.position);
        block.position.set(row, sweeper.move({parent, time}, {position, time}).value_or(parent));
    }
}

/// A voxel may straddle a wall, so each particle is swept there from the centre of its cell.
void Spawner::move_into_flame(const Rng& rng, const Column& times, const EmitterColliders& colliders,
                              Block& block) const {
    static thread_local PointSweeper sweeper;
    Column3 flame_positions, cell_centers;
    flame_->sample(rng, flame_positions, cell_centers);
    for (size_t row = 0; row < block.count; ++row) {
        Vec3 position = flame_positions.at(row) + block.position.at(row);
        if (!colliders.empty()) {
            if (row == 0 || block.first_step[row - 1] != block.first_step[row])
                begin_step(sweeper, colliders, clock_, int64_t{block.first_step[row]} - 1);
            const Vec3 start = sweeper.lift_to_front(cell_centers.at(row));
            position = sweeper.move({start, times[row]}, {position, times[row]}).value_or(start);
        }
        block.position.set(row, position);
    }
}

void Spawner::spawn(uint64_t first_id, size_t count, std::span<const SpawnEvent> spawns,
                    const EmitterColliders& colliders, Block& block) const {
    block.count = count;
    Column times;
    RowSpawns row_spawns;
    if (spawns.empty()) {
        assign_birth_times(first_id, block, times);
    } else {
        assign_birth_times(first_id, spawns, block, times, row_spawns);
    }

    const ParticleBatch batch{block, block.first_age, 0, key_};
    Column3 offsets;
    sample_shape(batch, times, offsets, block.velocity);
    Column arrivals;
    Column3 goals;
    if (goal_sampler_) goal_sampler_(batch.rng() / "shape", goals, nullptr);
    if (wipe_) wipe_->find_arrivals(goal_sampler_ ? goals : offsets, count, arrivals);
    if (emitter_.rotation != VectorValue() || emitter_.inherit != 0) {
        apply_emitter_motion(batch, times, offsets, block.velocity);
    }
    Column one;
    one.fill(1);
    position_.evaluate(batch, block.position, &times);
    add_scaled(block.position, one, offsets, count);
    life_.evaluate(batch, {&block.life, 1}, &times);
    block.mobility.fill(1);
    for (Column* column : block.columns()) expand_uniform(*column, count);

    if (emitter_.attach.frame) apply_attachment(block);
    if (emitter_.parent) {
        apply_parent_frame(row_spawns, block);
        if (!colliders.empty()) keep_on_parents_side(row_spawns, colliders, block);
    } else {
        block.inherited.clear();
    }
    if (colors_) apply_colors(batch.rng() / "shape", block);
    if (flame_ != nullptr) move_into_flame(batch.rng() / "flame", times, colliders, block);
    if (flicker_) flicker_->shorten(block.position, times, count, block.life);
    block.birth_height = block.position[1];
    block.travel_time.resize(emitter_.travel ? 1 : 0);
    for (Column& travel : block.travel_time) {
        travel_.evaluate(batch, {&travel, 1}, &times);
        expand_uniform(travel, count);
    }
    block.hold.clear();
    if (wipe_) wipe_->apply(arrivals, times, block);
    if (history_) {
        history_->initialize(block);
    } else {
        block.history.clear();
    }
    block.residual.clear();
    track_residuals(block, clock_);
}

}  // namespace plume
