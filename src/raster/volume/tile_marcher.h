#pragma once

#include <memory>

#include "raster/volume/slice_sampler.h"
#include "raster/volume/solid_edges.h"

namespace plume {

/// The rays of a tile, part of the way through the volumes.
struct TileRays {
    /// The light gathered so far, and the transmittance of the pixel as a whole.
    ColorTile color;
    /// The transmittance of the ray to the furthest solid, and the ray's metres per metre of
    /// depth.
    TilePlanes<2> paths;
    MicrotileMask active;  ///< The microtiles that have a ray which has not ended.
    /// For each microtile, the least depth of any solid or glass, and the depth by which solids hide all of it.
    std::array<float, size_t{microtile_rows} * microtile_columns> nearest_surface, furthest_solid;
};

/// A volume's last three slices, which the filter along the ray spans. Slice i is image i % 3.
struct VolumeWindow {
    SliceSampler sampler;
    std::array<SliceImage, 3> images{};
    SliceRange slices;
    /// For each of `slices`, the microtiles that a brick may show in. The others are skipped.
    std::vector<LayerMasks> candidates;

    void begin(const ViewVolume& volume, const View& view, size_t tile, glm::ivec2 origin);
    void sample(int index, const Slice& slice, const MicrotileMask& active);
};

/// Marches one tile's rays through the volumes, front to back, pausing for the splats that lie within them.
/// shaders/volume.glsl is the GL counterpart.
class TileMarcher {
public:
    /// `gbuffer` is null if the world is empty.
    void begin(const VolumeFrame& frame, size_t tile, const GBufferTile* gbuffer);

    /// The depth in front of which there is no volume.
    float front() const { return front_; }
    /// What lies in front of `depth`, which must not be less than in the last call. Valid until the next.
    VolumeCover cover_at(float depth);
    /// Marches to the end, and returns the volumes' light and transmittance.
    const ColorTile& finish();
    /// Call after `finish`.
    std::vector<EdgePixel> find_edges() const;

private:
    bool is_done() const { return next_ + 1 >= slices_.end || rays_.active == MicrotileMask{}; }
    void sample(int slice);
    void integrate_next();

    const VolumeFrame* frame_ = nullptr;
    const GBufferTile* gbuffer_ = nullptr;
    SliceRange slices_;
    float front_ = 0;
    int next_ = 0;  ///< The first slice that is not yet in `rays_`.
    TileRays rays_{};
    ColorTile before_{};  ///< `rays_.color` in front of `saved_slice_`.
    Slice saved_slice_{};
    std::vector<std::unique_ptr<VolumeWindow>> windows_;
    size_t window_count_ = 0;
};

}  // namespace plume
