#pragma once

#include "core/fields/fields.h"
#include "sim/forces/force_field.h"

namespace plume {

struct Gust {
    Vec3 velocity{0.0};
    double period = 6;

    Fields fields() {
        return {{"velocity", slot(velocity, velocity_limits), "What a gust adds at its peak."},
                {"period", slot(period, {1e-3, 1e6, "s"}), "The time from one gust to the next."}};
    }
};

struct Wind {
    static constexpr std::string_view type = "wind";
    static constexpr std::string_view about = "Moving air. Particles feel it through their `drag`.";
    Vec3 velocity{0.0};
    Gust gust;
    double start = 0;  ///< Not a scene key: when its effect's clock reads 0.

    Fields fields() {
        return {{"velocity", slot(velocity, velocity_limits), "The steady part."},
                {"gust", slot(gust), "Adds `velocity` × max(0, sin(2πt / `period`))."}};
    }
    /// The velocity at `time`, gust included.
    Vec3 at(double time) const;
    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
