#pragma once

#include "sim/collide/collision_world.h"
#include "sim/collide/solver/contact_surface.h"

namespace plume {

/// A sweep's hit, with the body that it belongs to.
struct Contact {
    SweepHit hit;
    const BodyMotion* body_motion = nullptr;  ///< Null for a static collider.

    explicit operator bool() const { return static_cast<bool>(hit); }
};

/// A particle's collision-free path through one substep, which is what rules out tunnelling: a polyline in the world,
/// and another in the frame of each kinematic body, where that body is at rest. All start where the last substep's
/// ended, all are cut short at the first hit of any, and all end at one world point at the end of the substep.
class SweptPath {
public:
    /// `sweep_storage` has one element for each of the `body_motions`.
    SweptPath(const CollisionWorld& static_world, std::span<const BodyMotion> body_motions,
              std::span<Sweep> sweep_storage, const Vec3& start, double time_left)
        : static_world_(static_world),
          body_motions_(body_motions),
          sweeps_(sweep_storage),
          world_sweep_{start, start, 0, 0} {
        for (size_t i = 0; i < sweeps_.size(); ++i)
            sweeps_[i].from = body_motions[i].exact_at(time_left).to_local(start);
    }

    bool has_bodies() const { return !body_motions_.empty(); }
    /// The last safe point, and the target of the latest sweep.
    const Vec3& from() const { return world_sweep_.from; }
    const Vec3& to() const { return world_sweep_.to; }
    /// From now on, grows `reach` around the target of each sweep.
    void record_reach(Bounds& reach) { reach_ = &reach; }
    /// The smallest `CollisionWorld::skin` of the static colliders and all the bodies.
    double skin(const Vec3& from, const Vec3& to) const {
        double min_skin = static_world_.skin(from, to);
        for (const BodyMotion& body_motion : body_motions_)
            min_skin = std::min(min_skin, body_motion.geometry().skin(from, to));
        return min_skin;
    }

    /// Sweeps from the last safe point to `to`, and returns the first hit. `hit_distance` is in skins.
    Contact sweep_to(const Vec3& to, double skin, double hit_distance) {
        world_sweep_ = {world_sweep_.from, to, skin, hit_distance * skin};
        if (reach_ != nullptr) reach_->grow(to);
        const Contact contact{static_world_.first_hit(world_sweep_)};
        return has_bodies() ? sweep_bodies(contact) : contact;
    }
    /// The same, but detours around the outside of a sphere that the straight chord would cut into.
    Contact sweep_around_sphere(const ContactSurface& surface, const Vec3& to, double skin, double hit_distance);

    /// The surface that the latest sweep hit. `time_left` is that at the start of the sweep.
    ContactSurface surface_of(const Contact& contact, double time_left) const {
        const Face* face = contact.hit.face;
        if (face == nullptr) return sphere_surface_of(contact, time_left);
        return {face->plane.facing(sweep_in(contact.body_motion).from), contact.body_motion, nullptr, false,
                face->collider};
    }
    /// Moves the safe point forward by this fraction of the latest sweep.
    void advance(double fraction) {
        world_sweep_.from = world_sweep_.at(fraction);
        for (Sweep& sweep : sweeps_) sweep.from = sweep.at(fraction);
    }

    /// `target`, or the last safe point if a static collider is in the way.
    Vec3 reachable_point(const Vec3& target, double skin) const {
        return static_world_.first_hit({world_sweep_.from, target, skin, 0.25 * skin}) ? world_sweep_.from : target;
    }
    /// A reachable end point, as near to `target` as the surfaces allow. Nothing if they crush the particle.
    std::optional<Vec3> depenetrate(const Vec3& target, double skin);

private:
    Contact sweep_bodies(Contact first);
    ContactSurface sphere_surface_of(const Contact& contact, double time_left) const;
    const Sweep& sweep_in(const BodyMotion* body_motion) const {
        return body_motion == nullptr ? world_sweep_ : sweeps_[static_cast<size_t>(body_motion - body_motions_.data())];
    }

    const CollisionWorld& static_world_;
    std::span<const BodyMotion> body_motions_;
    std::span<Sweep> sweeps_;
    Sweep world_sweep_;
    Bounds* reach_ = nullptr;
};

}  // namespace plume
