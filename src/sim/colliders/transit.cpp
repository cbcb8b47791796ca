#include "sim/colliders/transit.h"

namespace plume {
namespace {

/// In skins: no stuck particle is further than this from its surface.
constexpr double longest_tether = 32;
/// A duration of at least this fraction of the step is the whole step, but for rounding.
constexpr double whole_span = 1 - 1e-5;
constexpr size_t no_carrier = ~size_t{0};

Face::Gap nearest_gap(const Scenery& scenery, const Vec3& point, double reach) {
    static thread_local NearestPoints found;
    scenery.find_nearest(point, reach, found);
    Face::Gap nearest;
    for (const auto& [collider, gap] : found.entries()) {
        if (gap.distance < nearest.distance) nearest = gap;
    }
    return nearest;
}

/// Advances one particle through the substeps of a step, among static colliders and kinematic bodies.
class Transit {
public:
    Transit(const ContactRules& rules, const Timetable& timetable, const Flight& flight, size_t row)
        : rules_(rules), timetable_(timetable), flight_(flight), row_(row), traveller_(flight, row) {}

    const Traveller& travel() {
        const Block& block = flight_.batch.block;
        double start_time = timetable_.start_of(0);
        if (block.mobility[row_] == 0) {
            traveller_.outcome = Impact::Outcome::stuck;
            traveller_.rides = is_riding(block, row_);
            if (traveller_.rides) carrier_ = nearest_mover();
        } else if (flight_.span[row_] < whole_span * (flight_.end_time - start_time)) {
            start_time = flight_.end_time - flight_.span[row_];
        }

        static thread_local std::vector<Sweep> room;
        room.resize(timetable_.stretches(0).size());
        for (size_t slice = 0; slice < timetable_.slices() && !traveller_.is_dead(); ++slice) {
            const double end_time = timetable_.end_of(slice);
            const Stint stint{end_time - std::max(start_time, timetable_.start_of(slice)), end_time - start_time};
            if (stint.seconds <= 0) continue;
            const std::span<const Stretch> stretches = timetable_.stretches(slice);
            Trace trace(rules_.scenery, stretches, room, traveller_.body.position, stint.seconds);
            if (traveller_.outcome == Impact::Outcome::stuck) {
                cling(stint, carrier_ == no_carrier ? nullptr : &stretches[carrier_], trace);
            } else {
                fly_on(stint, stretches, trace);
            }
        }
        return traveller_;
    }

private:
    size_t nearest_mover() const {
        const std::span<const Stretch> stretches = timetable_.stretches(0);
        const Vec3& position = traveller_.body.position;
        double reach = longest_tether * rules_.scenery.skin(position, position);
        size_t nearest = 0;
        for (size_t i = 0; stretches.size() > 1 && i < stretches.size(); ++i) {
            const double distance =
                nearest_gap(stretches[i].scenery(), stretches[i].start().to_local(position), reach).distance;
            if (distance >= reach) continue;
            reach = distance;
            nearest = i;
        }
        return nearest;
    }

    void fly_on(const Stint& stint, std::span<const Stretch> stretches, Trace& trace) {
        Body& body = traveller_.body;
        Vec3 end = flight_.position.at(row_);
        Vec3 velocity = flight_.velocity.at(row_);
        if (timetable_.slices() > 1) {
            const Move move = body.fly({stint.seconds, body.drag});
            end = rounded(body.position + move.shift);
            velocity = move.velocity;
        }
        if (const Contact contact = trace.aim(end, trace.skin(body.position, end), touching)) {
            const Side last = follow_contacts(rules_, stint, trace, contact, traveller_);
            if (traveller_.rides) carrier_ = static_cast<size_t>(last.stretch - stretches.data());
            return;
        }
        body.position = end;
        body.velocity = velocity;
    }

    /// Moves a stuck particle with its `carrier`, if any. It cannot give way, so any other collider crushes it.
    void cling(const Stint& stint, const Stretch* carrier, Trace& trace) {
        Body& body = traveller_.body;
        Vec3 end =
            carrier != nullptr ? carrier->end().to_world(carrier->start().to_local(body.position)) : body.position;
        const double skin = trace.skin(end, end);
        if (carrier != nullptr) {
            // Restores the skin, since rounding would let it creep into the surface or away from it.
            const Vec3 local = carrier->end().to_local(end);
            const Face::Gap gap = nearest_gap(carrier->scenery(), local, longest_tether * skin);
            if (gap.distance < infinity && std::abs(gap.distance - skin) > 0.25 * skin) {
                end = carrier->end().to_world(local + (skin - gap.distance) * gap.direction);
            }
            body.velocity = carrier->velocity_of(local, 0);
        }

        const Contact contact = trace.aim(rounded(end), skin, 0.25);
        if (!contact) {
            body.position = trace.to();
            return;
        }
        const Side side = trace.side_of(contact, stint.seconds);
        if (const auto place = contact.stretch == carrier ? trace.escape(end, skin) : std::nullopt) {
            body.position = *place;
            return;
        }
        const double left = stint.seconds * (1 - contact.hit.fraction);
        body.position += contact.hit.fraction * (end - body.position);
        traveller_.report(stint.end - left, traveller_.body.position, side.at(left).normal, Impact::Outcome::crushed);
    }

    const ContactRules& rules_;
    const Timetable& timetable_;
    const Flight& flight_;
    size_t row_;
    Traveller traveller_;
    size_t carrier_ = no_carrier;  ///< The index of the body that it is stuck to.
};

}  // namespace

void resolve_transit(const ContactRules& rules, const Timetable& timetable, const Flight& flight, size_t row,
                     Block& block) {
    Transit(rules, timetable, flight, row).travel().store(block);
}

}  // namespace plume
