#include "sim/colliders/collider.h"

namespace plume {

Fields Collider::fields() {
    return typed_fields(geometry, Need::required) +
           Fields{{"name", slot(name), "For `--set`."},
                  {"response", slot(response, Need::optional), "What contact does. It wins over the emitter's."},
                  affects.field()};
}

}  // namespace plume
