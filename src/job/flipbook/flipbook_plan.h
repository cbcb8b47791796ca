#pragma once

#include "job/render/render_job.h"
#include "media/output/destination.h"
#include "raster/aov_renderer.h"

namespace plume {

/// The cells of a flipbook, and the files that it makes.
struct FlipbookPlan {
    struct AovFile {
        Aov aov;
        std::filesystem::path path;
    };

    Size grid;            ///< Columns and rows.
    Size cell;            ///< In pixels.
    double duration = 0;  ///< In seconds.
    ClipInfo sheet;       ///< With the size of a whole sheet.
    std::vector<Destination> images;
    std::vector<AovFile> aovs;  ///< Written beside the first image.

    int64_t cells() const { return static_cast<int64_t>(grid.area()); }
    double time_of(int64_t number) const {
        return static_cast<double>(number) * duration / static_cast<double>(cells());
    }
};

/// Validates the request without touching the disk, like `plan_render`.
FlipbookPlan plan_flipbook(const RenderJob& job, const Scene& scene);

/// The image's whole name plus .json: replacing the extension would be likely to name a scene.
std::filesystem::path sidecar_path(const Destination& image);
/// The sidecar's contents. `depth_span` is the depth AOV's range in metres, and `motion_span` the motion AOV's in
/// cells.
std::string sidecar_json(const FlipbookPlan& plan, const Destination& image, double depth_span, double motion_span);

}  // namespace plume
