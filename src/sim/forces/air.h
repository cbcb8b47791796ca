#pragma once

#include "core/fields/fields.h"
#include "geometry/attachment.h"
#include "sim/air/volume/volume_settings.h"
#include "sim/emit/shapes/shape.h"
#include "sim/forces/force_field.h"

namespace plume {

/// A region that sets the air's velocity, heats it, expands it, or holds fuel or smoke.
struct AirSource {
    VectorValue position;
    NumberValue radius = 0.25;
    std::optional<VectorValue> velocity;
    NumberValue heat = 0;
    NumberValue expansion = 0;
    NumberValue strength = 1;
    std::string name;
    std::optional<Shape> shape;
    VectorValue rotation;
    std::optional<std::string> particles;
    NumberValue fuel = 0;
    NumberValue smoke = 0;
    std::optional<ColorValue> color;
    double noise = 1;
    double inherit = 0;
    Attachment attach;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
    /// Null unless its shape is a model.
    const AnimatedSurface* surface() const;
    /// Makes a mesh of a picture, and of a model that stands still or moves as one rigid body: that is quicker, and has
    /// an inside.
    void simplify_model();
};

/// The settings of a grid-based fluid simulation. The solver is in sim/air/.
struct Air {
    static constexpr std::string_view type = "air";
    static constexpr std::string_view about =
        "A box of simulated air, open on all sides, with the colliders as walls. Particles feel it through their "
        "`drag`.";
    Vec3 center{0.0};
    Vec3 size{4.0};
    double cell = 0.1;
    std::vector<AirSource> sources;
    double cooling = 0.5;
    double vorticity = 2;
    double friction = 0.05;
    double fade = 0.15;
    std::optional<VolumeSettings> volume;
    std::optional<int64_t> fit;

    Fields fields();
    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
