#include "sim/collide/narrow_phase/swept_path.h"

#include "sim/collide/solver/contact_planes.h"

namespace plume {

Contact SweptPath::sweep_bodies(Contact first) {
    for (size_t i = 0; i < sweeps_.size(); ++i) {
        sweeps_[i] = {sweeps_[i].from, body_motions_[i].end().to_local(world_sweep_.to), world_sweep_.skin,
                      world_sweep_.hit_distance};
        const SweepHit hit = body_motions_[i].geometry().first_hit(sweeps_[i]);
        if (hit.fraction < first.hit.fraction) first = {hit, &body_motions_[i]};
    }
    return first;
}

Contact SweptPath::sweep_around_sphere(const ContactSurface& surface, const Vec3& to, double skin,
                                       double hit_distance) {
    const Contact straight = sweep_to(to, skin, hit_distance);
    if (surface.sphere == nullptr || straight.hit.sphere != surface.sphere) return straight;
    const std::optional<Vec3> detour = surface.sphere->detour_point(sweep_in(surface.body_motion));
    if (!detour) return straight;
    const Vec3 position = surface.body_motion == nullptr ? *detour : surface.body_motion->end().to_world(*detour);
    if (const Contact contact = sweep_to(position, skin, hit_distance)) return contact;
    advance(1);
    return sweep_to(to, skin, hit_distance);
}

ContactSurface SweptPath::sphere_surface_of(const Contact& contact, double time_left) const {
    const auto& [hit, body_motion] = contact;
    const Sweep& sweep = sweep_in(body_motion);
    ContactSurface surface{{}, body_motion, hit.sphere, hit.sphere->contains(sweep.from), hit.sphere->collider};
    const double later_time_left = time_left * (1 - hit.fraction);
    const Vec3 position = sweep.at(hit.fraction);
    surface.update_normal(body_motion == nullptr ? position : body_motion->at(later_time_left).to_world(position),
                          later_time_left);
    return surface;
}

std::optional<Vec3> SweptPath::depenetrate(const Vec3& target, double skin) {
    constexpr size_t max_attempts = 8;
    ContactPlanes planes;
    ContactPlanes::LowerBounds lower_bounds{};
    std::optional<Vec3> displacement = Vec3(0.0);
    for (size_t attempt = 0; displacement && attempt < max_attempts; ++attempt) {
        const Contact contact = sweep_to(round_to_float(target + *displacement), skin, 0.25);
        if (!contact) return to();
        ContactSurface surface = surface_of(contact, 0);
        if (surface.inside) surface.update_normal(to(), 0);
        const size_t slot = attempt % ContactPlanes::capacity;
        planes.count = std::max(planes.count, slot + 1);
        planes.planes[slot] = surface.plane_at(0);
        lower_bounds[slot] = skin - planes.planes[slot].signed_distance(target);
        displacement = planes.project_moving(Vec3(0.0), lower_bounds);
    }
    // There is no room for a skin, but the particle may still be able to keep its position in one of the frames.
    constexpr double min_hit_distance = 1e-3;
    for (size_t i = 0; i < sweeps_.size(); ++i) {
        if (!sweep_to(round_to_float(body_motions_[i].end().to_world(sweeps_[i].from)), skin, min_hit_distance))
            return to();
    }
    if (!sweep_to(round_to_float(from()), skin, min_hit_distance)) return to();
    return std::nullopt;
}

}  // namespace plume
