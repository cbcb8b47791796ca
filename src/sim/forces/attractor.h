#pragma once

#include "core/fields/fields.h"
#include "sim/forces/force_field.h"

namespace plume {

enum class Falloff { inverse_square, none };
inline constexpr std::array<std::string_view, 2> falloff_names{"inverse_square", "none"};

struct Attractor {
    static constexpr std::string_view type = "attractor";
    static constexpr std::string_view about = "A pull towards a point, like the gravity of a planet.";
    Vec3 center{0.0};
    double radius = 1;
    double acceleration = 9.81;
    Falloff falloff = Falloff::inverse_square;

    Fields fields() {
        return {{"center", slot(center, coordinate_limits), "The point that it pulls towards."},
                {"radius", slot(radius, length_limits), "The planet's radius. Inside it the pull falls linearly to 0."},
                {"acceleration", slot(acceleration, {-1e6, 1e6, "m/s²"}), "The pull at `radius`. Below 0 it repels."},
                {"falloff", slot(falloff, falloff_names), "How the pull weakens beyond `radius`."}};
    }

    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
