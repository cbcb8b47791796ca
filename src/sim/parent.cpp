#include "sim/parent.h"

namespace plume {

Fields Parent::fields() {
    return {{"name", slot(name), "The emitter whose particles give birth.", Need::required},
            {"on", slot(on, occasion_names), "When children are born: as a parent dies, each time it hits a collider, or along its path."},
            {"count", slot(count, {0, 1e6, ""}, Varies::at_birth),
             "Children for each death or hit, or for a whole path. A fractional part is a probability."},
            {"rate", slot(rate, Limits{0, 1e6, "1/s"}), "Along a path, in place of `count`: children each second."},
            {"during", slot(during, share_limits), "The part of the path, from 0 to 1, that has children."},
            {"orient", slot(orient, orient_names),
             "Aligns the Y of the child's position, shape and velocity with the parent's velocity, or with the normal "
             "of the surface that it hit."},
            {"scale", slot(scale, {0, 1e3, ""}),
             "Multiplies the size, shape and speed of the child and of all its descendants. It is read from the "
             "parent, and `life` runs along the path."},
            {"color", slot(color), "Multiplies the child's `color` by the one that the parent had."}};
}

void Parent::check(Findings& findings) const {
    if (during.x > during.y) findings.error("during", "runs backwards; give the smaller number first");
    if (on == Occasion::path) return;
    if (rate) findings.error("rate", R"(needs "on": "path"; give a `count` for each death or hit)");
    if (during != Vec2(0, 1)) findings.error("during", R"(needs "on": "path")");
}

}  // namespace plume
