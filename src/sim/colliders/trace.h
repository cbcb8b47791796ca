#pragma once

#include "sim/colliders/scenery.h"
#include "sim/colliders/side.h"

namespace plume {

/// A sweep's hit, with the body that it belongs to.
struct Contact {
    Hit hit;
    const Stretch* stretch = nullptr;  ///< Null for a static collider.

    explicit operator bool() const { return static_cast<bool>(hit); }
};

/// A particle's collision-free path through one substep, which is what rules out tunnelling: a polyline in the world,
/// and another in the frame of each kinematic body, where that body is at rest. All start where the last substep's
/// ended, all are cut short at the first hit of any, and all end at one world point at the end of the substep.
class Trace {
public:
    /// `sweep_storage` has one element for each of the `body_motions`.
    Trace(const Scenery& still, std::span<const Stretch> stretches, std::span<Sweep> room, const Vec3& start,
          double left)
        : still_(still), stretches_(stretches), sweeps_(room), world_{start, start, 0, 0} {
        for (size_t i = 0; i < sweeps_.size(); ++i) sweeps_[i].from = stretches[i].at(left).to_local(start);
    }

    bool has_movers() const { return !stretches_.empty(); }
    /// The last safe point, and the target of the latest sweep.
    const Vec3& from() const { return world_.from; }
    const Vec3& to() const { return world_.to; }
    /// The smallest `CollisionWorld::skin` of the static colliders and all the bodies.
    double skin(const Vec3& from, const Vec3& to) const {
        double least = still_.skin(from, to);
        for (const Stretch& stretch : stretches_) least = std::min(least, stretch.scenery().skin(from, to));
        return least;
    }

    /// Sweeps from the last safe point to `to`, and returns the first hit. `hit_distance` is in skins.
    Contact aim(const Vec3& to, double skin, double trigger) {
        world_ = {world_.from, to, skin, trigger * skin};
        const Contact contact{still_.first_hit(world_)};
        return has_movers() ? aim_movers(contact) : contact;
    }
    /// The same, but detours around the outside of a sphere that the straight chord would cut into.
    Contact aim_round(const Side& side, const Vec3& to, double skin, double trigger);

    /// The surface that the latest sweep hit. `time_left` is that at the start of the sweep.
    Side side_of(const Contact& contact, double left) const {
        const Face* face = contact.hit.face;
        if (face == nullptr) return side_of_globe(contact, left);
        return {face->plane.facing(sweep_in(contact.stretch).from), contact.stretch, nullptr, false, face->collider};
    }
    /// Moves the safe point forward by this fraction of the latest sweep.
    void advance(double fraction) {
        world_.from = world_.at(fraction);
        for (Sweep& sweep : sweeps_) sweep.from = sweep.at(fraction);
    }

    /// `target`, or the last safe point if a static collider is in the way.
    Vec3 reachable(const Vec3& wish, double skin) const {
        return still_.first_hit({world_.from, wish, skin, 0.25 * skin}) ? world_.from : wish;
    }
    /// A reachable end point, as near to `target` as the surfaces allow. Nothing if they crush the particle.
    std::optional<Vec3> escape(const Vec3& wish, double skin);

private:
    Contact aim_movers(Contact first);
    Side side_of_globe(const Contact& contact, double left) const;
    const Sweep& sweep_in(const Stretch* stretch) const {
        return stretch == nullptr ? world_ : sweeps_[static_cast<size_t>(stretch - stretches_.data())];
    }

    const Scenery& still_;
    std::span<const Stretch> stretches_;
    std::span<Sweep> sweeps_;
    Sweep world_;
};

}  // namespace plume
