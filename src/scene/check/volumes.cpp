#include "scene/check/volumes.h"

#include <fmt/core.h>

#include <algorithm>

#include "geometry/volume/volume_sequence.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "sim/air/environment.h"

namespace plume {

bool has_simulated_volume(const Scene& scene) {
    return std::ranges::any_of(scene.forces, air::has_volume);
}

bool has_volume(const Scene& scene) {
    return has_simulated_volume(scene) ||
           std::ranges::any_of(scene.world.props, [](const Prop& prop) { return prop.volume() != nullptr; });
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
        const int64_t start = volume.frame_number(0);
        const int64_t end = volume.frame_number(fps.time_of(std::max<int64_t>(scene.frame_count() - 1, 0)));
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
