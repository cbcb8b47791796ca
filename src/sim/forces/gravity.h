#pragma once

#include "core/fields/fields.h"
#include "sim/forces/force_field.h"

namespace plume {

struct Gravity {
    static constexpr std::string_view type = "gravity";
    static constexpr std::string_view about = "A steady acceleration. Pointing up, it is buoyancy.";
    Vec3 acceleration{0, -9.81, 0};

    Fields fields() { return {{"acceleration", slot(acceleration, {-1e6, 1e6, "m/s²"}), "The same everywhere."}}; }
    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
