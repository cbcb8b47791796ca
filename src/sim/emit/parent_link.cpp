#include "sim/emit/parent_link.h"

namespace plume {

Fields ParentLink::fields() {
    return {{"name", slot(name), "The emitter whose particles give birth.", Presence::required},
            {"on", slot(on, spawn_trigger_names),
             "When children are born: as a parent dies, each time it hits a collider, or along its path."},
            {"count", slot(count, {0, 1e6, ""}, Variability::at_birth),
             "Children for each death or hit, or for a whole path. A fractional part is a probability."},
            {"rate", slot(rate, Limits{0, 1e6, "1/s"}), "Along a path, in place of `count`: children each second."},
            {"during", slot(during, fraction_limits), "The part of the path, from 0 to 1, that has children."},
            {"orient", slot(orient, child_orientation_names),
             "Aligns the Y of the child's position, shape and velocity with the parent's velocity, or with the normal "
             "of the surface that it hit."},
            {"scale", slot(scale, {0, 1e3, ""}),
             "Multiplies the size, shape and speed of the child and of all its descendants. It is read from the "
             "parent, and `life` runs along the path."},
            {"color", slot(color), "Multiplies the child's `color` by the one that the parent had."}};
}

void ParentLink::check(Diagnostics& diagnostics) const {
    if (during.x > during.y) diagnostics.error("during", "runs backwards; give the smaller number first");
    if (on == SpawnTrigger::path) return;
    if (rate) diagnostics.error("rate", R"(needs "on": "path"; give a `count` for each death or hit)");
    if (during != Vec2(0, 1)) diagnostics.error("during", R"(needs "on": "path")");
}

}  // namespace plume
