#pragma once

#include "core/fields/fields.h"
#include "core/fields/instance_info.h"
#include "geometry/facet.h"
#include "geometry/rigid_motion.h"
#include "geometry/volume/grid_names.h"

namespace plume {

struct Volume;
struct VolumeSummary;

/// Smoke or fire from a VDB file, or from a numbered sequence of them.
struct VolumeProp {
    static constexpr std::string_view type = "volume";
    static constexpr std::string_view about = "Smoke, cloud or fire from OpenVDB files: scaled, rotated, then moved.";
    VolumeFile file;
    Vec3 position{0.0};
    Vec3 rotation{0.0};
    Vec3 scale{1.0};
    std::optional<Color> color;
    double density = 1;
    std::optional<Color> flame_color;
    double brightness = 1;
    std::optional<double> flame_density;
    std::optional<double> temperature_scale;
    double velocity_scale = 1;
    GridNames grids;
    std::optional<int64_t> first_frame;
    std::optional<FrameRate> fps;  ///< `to_render_scene` fills in the scene's.
    bool repeat = false;
    // Not fields: when its effect's clock reads 0, and which effect that is.
    double start = 0;
    InstanceInfo instance;

    Fields fields();
    /// Reads every file, so that a broken one is found before frame 0.
    void check(Diagnostics& diagnostics) const;
    /// A volume has no surface.
    Facets facets() const { return {}; }
    size_t facet_count() const { return 0; }

    /// Of all its files. Call only if `check` found no error.
    const VolumeSummary& summary() const;
    /// Round all its frames, before any `motion`.
    Bounds bounds() const;
    /// The number of the file for this time, before it is held or repeated at the ends of the sequence.
    int64_t frame_number(double time) const;
    /// Reads the file for this time, unless it is still in memory.
    Volume at(double time, const Pose& pose = {}) const;
};

}  // namespace plume
