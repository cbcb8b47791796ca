#pragma once

#include "core/fields/fields.h"
#include "geometry/attachment.h"

namespace plume {

/// The directional light.
struct Sun {
    Vec3 direction{-0.5, 0.7, 0.5};
    Color color;
    double intensity = 0.8;
    double softness = 2;  ///< Angular diameter, in degrees.

    Fields fields();
    void check(Diagnostics& diagnostics) const { diagnostics.require_direction("direction", direction); }
    Vec3 irradiance() const { return color.rgb * intensity; }
    Vec3 unit_direction() const { return normalize_or(direction, {0, 1, 0}); }
};

struct PointLight {
    Vec3 position{0.0};
    Color color;
    double intensity = 1;
    double radius = 0.1;
    Attachment attach;

    Fields fields();
};

/// The position of a fire. Firelight follows the flames, but its shadows are computed once, from here.
struct Hearth {
    Vec3 position{0.0};
    double radius = 0.2;
    Attachment attach;

    Fields fields();
};

/// How light scatters in lit particles.
struct SmokeScattering {
    double shadow_density = 1;          ///< Multiplies the density that light passes through.
    double anisotropy = 0.3;            ///< Henyey-Greenstein g.
    double multiple_scattering = 0.35;  ///< The weight of the multiple scattering term.
    int64_t resolution = 72;

    Fields fields();
};

/// The lights that `lights.from` names.
struct ModelLights {
    std::optional<Sun> sun;
    std::vector<PointLight> points;
};

/// The scene's `lights`. Units: a white diffuse surface that faces a light of intensity 1 has a luminance of 1.
struct Lights {
    Sun sun;
    Color sky{Vec3(0.25)};
    std::vector<PointLight> points;
    double fire = 1;
    std::optional<Hearth> hearth;
    std::vector<Hearth> effect_hearths;  ///< Not a field: those of the scene's effects.
    SmokeScattering smoke;
    std::string from;
    std::optional<ModelLights> of_model;  ///< Not a field: loading fills it in, and `World::gather_lights` applies it.

    Fields fields();
    /// Its own, and then its effects'.
    std::vector<Hearth> hearths() const;
    bool moves() const;
    /// With what is attached moved to world space.
    Lights at(double time) const;
    /// The light from the sun and the sky on unshadowed, level ground.
    Vec3 ground_irradiance() const { return sun.irradiance() * glm::max(sun.unit_direction().y, 0.0) + sky.rgb; }
};

/// Exponential distance fog.
struct Haze {
    double distance = 100;
    std::optional<Color> color;

    Fields fields();
};

}  // namespace plume
