#pragma once

#include "sim/affects.h"
#include "sim/colliders/box.h"
#include "sim/colliders/plane.h"
#include "sim/colliders/polygon.h"
#include "sim/colliders/response.h"
#include "sim/colliders/tube.h"

namespace plume {

struct Collider {
    std::variant<Plane, Polygon, Tube, Box> geometry;
    std::string name;
    std::optional<Response> response;
    Affects affects;

    Fields fields();
    void check(Findings& findings) const { check_typed(geometry, findings); }
};

}  // namespace plume
