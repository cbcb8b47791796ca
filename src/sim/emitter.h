#pragma once

#include "sim/colliders/response.h"
#include "sim/flicker.h"
#include "sim/shapes/shape.h"

namespace plume {

struct Burst {
    double time = 0;
    int64_t count = 0;

    Fields fields();
};

struct Cone {
    Vec3 direction{0, 1, 0};
    double spread = 0;
    NumberValue speed = 1;

    Fields fields();
    void check(Findings& findings) const { findings.need_direction("direction", direction); }
};

/// How particles are born and move. How they appear is a `Look`.
struct Emitter {
    std::string name;
    VectorValue position;
    Shape shape;
    NumberValue rate = 0;
    std::vector<Burst> bursts;
    NumberValue life = 2;
    std::optional<Flicker> flicker;
    std::variant<VectorValue, Cone> velocity;
    NumberValue drag = 0;
    Response response;
    bool follow_detail = true;

    Fields fields();
    double detail_of(double scene_detail) const { return follow_detail ? scene_detail : 1; }
};

}  // namespace plume
