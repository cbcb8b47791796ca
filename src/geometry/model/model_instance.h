#pragma once

#include "core/fields/fields.h"

namespace plume {

/// One entry of a scene's `models`: a file, where it stands, and how its animations play.
struct ModelInstance {
    std::string name;
    ModelFile file;
    VectorValue position;
    VectorValue rotation;
    Vec3 scale{1.0};
    std::optional<std::string> animation;
    double start = 0;
    double speed = 1;
    bool repeat = false;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

}  // namespace plume
