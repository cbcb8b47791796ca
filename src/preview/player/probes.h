#pragma once

#include <optional>
#include <vector>

#include "stage/view.h"

namespace plume {
class Simulation;
struct RenderScene;
}  // namespace plume

namespace plume::preview {

enum class SliceField { speed, heat, smoke, flame };
inline constexpr std::array<std::string_view, 4> slice_field_names{"speed", "heat", "smoke", "flame"};

/// What the overlays need of the running scene.
struct ProbeRequest {
    std::optional<size_t> wind_emitter;  ///< The emitter whose air is sampled.
    std::optional<SliceField> slice;
    std::optional<Vec3> slice_point;  ///< A box that holds it is cut there, and any other through its middle.
    bool plate = false;

    bool needs_simulation() const { return wind_emitter || slice; }
    bool operator==(const ProbeRequest&) const = default;
};

/// Values at the points of a grid on a rectangle in the world, row by row.
template <class Sample>
struct SampledRectangle {
    Vec3 corner, across, down;
    Size points;
    std::vector<Sample> samples;

    Vec3 position(int column, int row) const {
        return corner + across * (column / (points.width - 1.0)) + down * (row / (points.height - 1.0));
    }
};

struct Probes {
    /// Positions and air velocities, on a grid across the image at the depth of the camera's target.
    std::vector<std::pair<Vec3, Vec3>> wind;
    /// One for each box of air, across the axis that is nearest to the line of sight.
    std::vector<SampledRectangle<float>> slices;
    std::string_view slice_unit;
    /// In linear light, in the frame of the scene's own camera, at the depth of its target.
    std::optional<SampledRectangle<glm::vec3>> plate;
};

/// `simulation` is read only if the request needs it. `view` is the one that is shown.
Probes take_probes(const ProbeRequest& request, const Simulation& simulation, const RenderScene& scene,
                   const View& view, double time);

}  // namespace plume::preview
