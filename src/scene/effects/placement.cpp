#include "scene/effects/placement.h"

#include "scene/describe.h"
#include "scene/scene.h"

namespace plume {
namespace {

class Placement {
public:
    Placement(FramePointer frame, double start)
        : frame_(std::move(frame)),
          pose_(frame_->at(start)),
          heading_(heading_of(pose_.rotation)),
          moves_(!frame_->active_range().empty()) {}

    void place(Attachment& attach) const { attach.frame = compose_frames(frame_, attach.frame); }

    void place(Emitter& emitter) const {
        if (emitter.wrap) {
            // The box stays along the world's axes, so it turns by the nearest quarter.
            emitter.wrap->center = pose_.to_world(emitter.wrap->center);
            if (std::abs(heading_[0].z) > std::abs(heading_[0].x))
                std::swap(emitter.wrap->size.x, emitter.wrap->size.z);
        }
        if (!emitter.parent && !emitter.in_flame) return place(emitter.attach);
        // These are born relative to something that has been placed already.
        if (emitter.in_flame || emitter.parent->orient == ChildOrientation::world)
            emitter.attach.frame = rotation_frame(frame_);
    }

    void place(Force& force) const {
        const bool is_attached = force.attach.frame != nullptr;
        if (auto* air = std::get_if<Air>(&force.kind)) {
            place(*air);
        } else if (is_attached || !place_in_world_space(force)) {
            return place(force.attach);
        }
        if (force.region && !force.attach.frame) place(force.region->attach);
    }

private:
    /// For the forces that must not tilt, or that other parts of the scene read in world space. False for the rest.
    bool place_in_world_space(Force& force) const {
        if (auto* gravity = std::get_if<Gravity>(&force.kind)) {
            gravity->acceleration = heading_ * gravity->acceleration;
        } else if (auto* wind = std::get_if<Wind>(&force.kind); wind != nullptr && !moves_) {
            wind->velocity = pose_.rotation * wind->velocity;
            wind->gust.velocity = pose_.rotation * wind->gust.velocity;
        } else if (auto* turbulence = std::get_if<Turbulence>(&force.kind)) {
            if (moves_) force.attach.frame = position_frame(frame_, heading_);
            if (!moves_) place(*turbulence);
        } else {
            return std::holds_alternative<Diffusion>(force.kind);
        }
        return true;
    }

    void place(Turbulence& turbulence) const {
        for (std::vector<TurbulenceKey>* keys : {&turbulence.keys, &turbulence.core.keys}) {
            for (TurbulenceKey& key : *keys) key = {key.height + pose_.translation.y, key.level, heading_ * key.wind};
        }
        if (turbulence.drift) turbulence.drift = heading_ * *turbulence.drift;
    }

    /// The box stays along the world's axes. It grows to hold each pose, both tilted, for jets, and upright, for
    /// plumes.
    void place(Air& air) const {
        const Bounds local{air.center - 0.5 * air.size, air.center + 0.5 * air.size};
        Bounds box;
        for (const double time : frame_->active_range().samples(64)) {
            const Pose pose = frame_->at(time);
            box.grow(transformed_bounds(local, pose));
            box.grow(transformed_bounds(local, {heading_of(pose.rotation), pose.translation}));
        }
        air.center = box.center();
        if (max_component(glm::abs(box.size() - air.size)) > 1e-6 * air.cell) air.size = box.size();
        for (AirSource& source : air.sources) {
            if (!source.particles) {
                place(source.attach);
            } else if (source.velocity && source.velocity->curve) {
                for (CurveKey& key : source.velocity->curve->keys) key.value = pose_.rotation * key.value;
            } else if (source.velocity) {
                source.velocity = VectorValue(pose_.rotation * source.velocity->min);
            }
        }
    }

    FramePointer frame_;
    Pose pose_;
    Rotation heading_;
    bool moves_;
};

}  // namespace

void place_scene(Scene& scene, const FramePointer& frame, double start) {
    const Placement placement(frame, start);
    for_each_leaf(slot(scene), "", [&](const Slot& leaf, const std::string& /*path*/) {
        const auto* value = std::get_if<ValueSlot>(&leaf.kind);
        if (value != nullptr && value->value->curve && is_positional(value->value->curve->over))
            value->value->curve->frame = frame;
    });
    for (SceneEmitter& entry : scene.emitters) placement.place(entry.emitter);
    for (Force& force : scene.forces) placement.place(force);
    for (SceneCollider& entry : scene.colliders) placement.place(entry.collider.motion.attach);
    for (Prop& prop : scene.world.props) placement.place(prop.motion.attach);
    for (PointLight& lamp : scene.world.lights.points) placement.place(lamp.attach);
    if (scene.world.lights.hearth) placement.place(scene.world.lights.hearth->attach);
    for (Effect& effect : scene.effects) placement.place(effect.motion.attach);
}

}  // namespace plume
