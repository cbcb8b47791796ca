#include "scene/check/volumes.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "geometry/volume/volume_sequence.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "sim/air/environment.h"
#include "sim/air/grid/grid_layout.h"

namespace plume {

bool has_simulated_volume(const Scene& scene) {
    return std::ranges::any_of(scene.forces, air::has_volume);
}

bool has_volume(const Scene& scene) {
    return has_simulated_volume(scene) ||
           std::ranges::any_of(scene.world.props, [](const Prop& prop) { return prop.volume() != nullptr; });
}

void check_voxel_limit(const Scene& scene, Diagnostics& diagnostics) {
    constexpr double max_voxels = 4e8;
    std::vector<double> voxels;
    for (const Force& force : to_simulation_setup(scene).forces) {
        voxels.push_back(0);
        if (!air::has_volume(force)) continue;
        const Air& air = *air::as_air(force);
        const Vec3 size =
            air::GridLayout::resolution_for(air.size, air.cell) * static_cast<double>(air.volume->subdivide);
        voxels.back() = size.x * size.y * size.z;
    }
    const double total = std::accumulate(voxels.begin(), voxels.end(), 0.0);
    if (total <= max_voxels) return;
    diagnostics.error(index_path("forces", std::ranges::max_element(voxels) - voxels.begin()) + ".volume.subdivide",
                      fmt::format("brings the scene to {:.3g} voxels, and the limit is {:.3g}; lower it or the detail, "
                                  "or use a larger `cell` or a smaller `size`",
                                  total, max_voxels));
}

void check_volume_sequences(const Scene& scene, Diagnostics& diagnostics) {
    const FrameRate fps = scene.output.fps;
    for (size_t index = 0; index < scene.world.props.size(); ++index) {
        if (scene.world.props[index].volume() == nullptr) continue;
        VolumeProp volume = *scene.world.props[index].volume();
        volume.fps = volume.fps.value_or(fps);
        const int64_t first = volume.file.sequence->first_number();
        const int64_t last = volume.file.sequence->last_number();
        if (first == last) continue;
        const std::string path = index_path("world.props", index) + ".file";
        const int64_t start = volume.frame_number(Retime(scene.retime).range_until(scene.duration).x);
        const int64_t end = volume.frame_number(scene.latest_time_by(std::max<int64_t>(scene.frame_count() - 1, 0)));
        if (!volume.repeat && (start < first || end > last)) {
            diagnostics.warn(path,
                             fmt::format("has the files {} to {}, and the clip needs {} to {}, so it stands still "
                                         "for the rest; change `duration`, `first_frame` or `repeat`",
                                         first, last, start, end));
        }
        const int64_t played = volume.frame_number(fps.time_of(scene.frame_count())) - start;
        if (scene.output.loop && played % (last - first + 1) != 0) {
            diagnostics.warn(path, fmt::format("jumps as the loop starts again, after {} of its {} files", played,
                                               last - first + 1));
        }
    }
}

}  // namespace plume
