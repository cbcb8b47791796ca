#pragma once

#include "sim/support.h"

namespace plume {

inline Air upward_jet() {
    return {.sources = {{.position = Vec3(0, -1, 0), .radius = 0.4, .velocity = Vec3(0, 2, 0)}}};
}

inline Collider upright_tube(double radius) {
    return {.geometry = Tube{.path = {{0, -0.5, 0}, {0, 0.5, 0}}, .radius = radius}};
}

}  // namespace plume
