#include "sim/forces/force.h"

namespace plume {

Fields Force::fields() {
    return variant_fields(kind, Presence::required) +
           Fields{{"name", slot(name), "For `--set`."},
                  {"strength", slot(strength, {-1e4, 1e4, ""}), "Multiplies the force."},
                  affects.field(),
                  {"region", slot(region), "Where it acts. Left out, everywhere."}};
}

}  // namespace plume
