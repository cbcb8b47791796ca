#include "core/fields/value.h"

namespace plume {

Bounds Value::bounds() const {
    Bounds bounds;
    if (!curve) {
        bounds.grow(min);
        bounds.grow(max);
        return bounds;
    }
    // No interpolation leaves the range of its keys.
    for (const CurveKey& key : curve->keys) {
        bounds.grow(key.value * min);
        bounds.grow(key.value * max);
    }
    return bounds;
}

}  // namespace plume
