#include "sim/colliders/trace.h"

#include "sim/colliders/nook.h"

namespace plume {

Contact Trace::aim_movers(Contact first) {
    for (size_t i = 0; i < sweeps_.size(); ++i) {
        sweeps_[i] = {sweeps_[i].from, stretches_[i].end().to_local(world_.to), world_.skin, world_.trigger};
        const Hit hit = stretches_[i].scenery().first_hit(sweeps_[i]);
        if (hit.fraction < first.hit.fraction) first = {hit, &stretches_[i]};
    }
    return first;
}

Contact Trace::aim_round(const Side& side, const Vec3& to, double skin, double trigger) {
    const Contact straight = aim(to, skin, trigger);
    if (side.globe == nullptr || straight.hit.globe != side.globe) return straight;
    const std::optional<Vec3> corner = side.globe->way_round(sweep_in(side.stretch));
    if (!corner) return straight;
    const Vec3 place = side.stretch == nullptr ? *corner : side.stretch->end().to_world(*corner);
    if (const Contact contact = aim(place, skin, trigger)) return contact;
    advance(1);
    return aim(to, skin, trigger);
}

Side Trace::side_of_globe(const Contact& contact, double left) const {
    const auto& [hit, stretch] = contact;
    const Sweep& sweep = sweep_in(stretch);
    Side side{{}, stretch, hit.globe, hit.globe->holds(sweep.from), hit.globe->collider};
    const double then = left * (1 - hit.fraction);
    const Vec3 place = sweep.at(hit.fraction);
    side.fit(stretch == nullptr ? place : stretch->at(then).to_world(place), then);
    return side;
}

std::optional<Vec3> Trace::escape(const Vec3& wish, double skin) {
    constexpr size_t most_tries = 8;
    Nook nook;
    Nook::Rises rises{};
    std::optional<Vec3> shift = Vec3(0.0);
    for (size_t tries = 0; shift && tries < most_tries; ++tries) {
        const Contact contact = aim(rounded(wish + *shift), skin, 0.25);
        if (!contact) return to();
        Side side = side_of(contact, 0);
        if (side.inside) side.fit(to(), 0);
        const size_t slot = tries % Nook::capacity;
        nook.count = std::max(nook.count, slot + 1);
        nook.planes[slot] = side.at(0);
        rises[slot] = skin - nook.planes[slot].height(wish);
        shift = nook.way_out(Vec3(0.0), rises);
    }
    // There is no room for a skin, but the particle may still be able to keep its position in one of the frames.
    constexpr double hair = 1e-3;
    for (size_t i = 0; i < sweeps_.size(); ++i) {
        if (!aim(rounded(stretches_[i].end().to_world(sweeps_[i].from)), skin, hair)) return to();
    }
    if (!aim(rounded(from()), skin, hair)) return to();
    return std::nullopt;
}

}  // namespace plume
