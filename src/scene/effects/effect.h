#pragma once

#include "core/fields/fields.h"
#include "geometry/rigid_motion.h"

namespace plume {

/// Effects as parts. An `Effect` names another scene and places it. Loading expands them all (expansion.h): each used
/// file is read with its own parameters (parameters.h, expression.h), scaled and delayed (rescale.h), placed
/// (placement.h), and appended to the scene's own lists. Nothing after loading knows of files within files.

/// One entry of a scene's `parameters`, or in the preview and in `plume list`, a control.
struct Parameter {
    std::string name;  ///< Its key, and not a field.
    JsonValue value;   ///< The default, or what was given in its place.
    std::optional<double> min;
    std::optional<double> max;
    std::string unit;
    std::string about;

    Fields fields();
};

/// One entry of a scene's `effects`.
struct Effect {
    std::string name;
    std::string use;
    RigidMotion motion;
    double scale = 1;
    double start = 0;
    std::optional<double> stop;
    int64_t seed = 0;
    std::optional<int64_t> count;
    JsonValue with;
    JsonValue set;
    std::vector<Parameter> controls;  ///< Not a field: loading fills in the used file's parameters.

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

}  // namespace plume
