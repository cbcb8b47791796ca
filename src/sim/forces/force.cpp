#include "sim/forces/force.h"

namespace plume {

Fields Force::fields() {
    return variant_fields(kind, Presence::required) +
           Fields{{"name", slot(name), "For `--set`."},
                  {"strength", slot(strength, {-1e4, 1e4, ""}), "Multiplies the force."},
                  affects.field(),
                  {"region", slot(region), "Where it acts. Left out, everywhere."},
                  attach.field()};
}

void Force::check(Diagnostics& diagnostics) const {
    check_variant(kind, diagnostics);
    if (!attach.name.empty() && region && !region->attach.name.empty())
        diagnostics.error("region.attach", "cannot go with the force's `attach`, which moves the region too; keep one");
    if (attach.name.empty() || !std::holds_alternative<Air>(kind)) return;
    diagnostics.error("attach", "cannot move a box of air; attach its `sources`, and make the box hold their path");
}

}  // namespace plume
