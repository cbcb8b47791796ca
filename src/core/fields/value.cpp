#include "core/fields/value.h"

namespace plume {

void Value::set_picks(std::vector<Vec3> choices) {
    *this = Value(choices.front());
    picks = std::move(choices);
    for (const Vec3& choice : picks) {
        min = glm::min(min, choice);
        max = glm::max(max, choice);
    }
}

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
