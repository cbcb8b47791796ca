#pragma once

#include "core/fields/fields.h"
#include "sim/forces/force_field.h"

namespace plume {

struct Diffusion {
    static constexpr std::string_view type = "diffusion";
    static constexpr std::string_view about = "A random walk, which softens the edges of smoke.";
    double coefficient = 0.001;

    Fields fields() {
        return {{"coefficient", slot(coefficient, {0, 1e4, "m²/s"}),
                 "After t seconds the variance along each axis is 2 × `coefficient` × t."}};
    }
    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
