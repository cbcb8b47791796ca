#pragma once

#include "geometry/rigid_motion.h"
#include "geometry/shapes/surface_shape.h"
#include "stage/lights.h"
#include "stage/material.h"
#include "stage/panorama_light.h"
#include "stage/rock.h"
#include "stage/volume_prop.h"

namespace plume {

struct Hills {
    double height = 3;
    Color color = Color::from_srgb(0x33463c);
    double trees = 0;

    Fields fields();
};

struct Sky {
    Color zenith = Color::from_srgb(0x3f74c2);
    Color horizon = Color::from_srgb(0xc4d6e8);
    double clouds = 0;
    Color cloud_color = Color::from_srgb(0xf4f4f4);
    double stars = 0;
    std::optional<Hills> hills;
    std::optional<ImageFile> file;
    double rotation = 0;
    double intensity = 1;
    bool lighting = false;
    std::shared_ptr<const PanoramaLight> light;  ///< Not a field: with `lighting`, loading the scene fills it in.

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

/// Footage that is shown behind the scene, as it is.
struct Plate {
    FootageFile file;
    double start = 0;
    std::optional<FrameRate> fps;

    Fields fields();
};

struct Ground {
    double height = 0;
    SolidMaterial surface{.color = {Vec3(0.2)}, .mottle = 0.4, .mottle_size = 1};
    std::optional<ImageFile> file;
    double tile_size = 2;

    Fields fields();
};

/// Something that is drawn but not collided with.
struct Prop {
    SurfaceShape<Rock, VolumeProp> geometry;
    Material material;
    RigidMotion motion;
    std::string name;

    Fields fields();
    void check(Diagnostics& diagnostics) const { check_variant(geometry, diagnostics); }
    /// Null unless it is a model.
    const AnimatedSurface* surface() const;
    bool moves() const;
    /// A model keeps the materials of its file unless the scene gives it another.
    bool has_own_materials() const;
    /// Null for a solid.
    const VolumeProp* volume() const { return std::get_if<VolumeProp>(&geometry); }
};

/// How the snow cover appears.
struct SnowMaterial {
    Color color{Vec3(0.86, 0.88, 0.92)};
    double dusting = 0.01;

    Fields fields();
};

/// Everything that is seen besides the particles, and the lights.
struct World {
    Color background{Vec3(0.0)};
    std::optional<Sky> sky;
    std::optional<Ground> ground;
    Lights lights;
    std::optional<Haze> haze;
    std::optional<Plate> plate;
    std::vector<Prop> props;
    /// Not in `fields()`: `to_render_scene` moves the volumes here, which leaves only solids in `props`.
    std::vector<Prop> volumes;
    std::optional<SnowMaterial> snow;  ///< Not in `fields()`: it is read from the scene's `snow`.

    Fields fields();
    std::optional<double> ground_height() const { return ground ? std::optional(ground->height) : std::nullopt; }
    bool is_empty() const { return !sky && !ground && props.empty() && !snow; }
    /// Whether a prop or a light moves.
    bool moves() const;
    /// Whether its surfaces are the same in every frame.
    bool is_static() const { return !snow && !moves(); }
    /// Null unless the sky's panorama lights the scene.
    const PanoramaLight* panorama_light() const { return sky ? sky->light.get() : nullptr; }
    /// Puts a model's lights, and the panorama's sun and sky, into `lights`.
    void gather_lights();
    /// Those of `volumes` that hold something at this time, in world space. It may read files.
    std::vector<Volume> volumes_at(double time) const;
    /// The mean over the ground; 0 without one.
    Vec3 ground_albedo() const;
    /// The ambient light from below.
    Vec3 bounce_light() const;
    Vec3 haze_color() const;
};

}  // namespace plume
