/// Volumes are ray marched in slices that face the camera. Start at `VolumeFrame::prepare`, which both back ends use.
/// On the CPU a `TileMarcher` then has a `SliceSampler` resample each slice to the pixels of a tile, and integrates
/// along the rays. docs/internals/volume-rendering.md explains the method.

#pragma once

#include <limits>
#include <span>

#include "raster/volume/motion_field.h"
#include "raster/volume/packed_volume.h"
#include "splat/view_constants.h"

namespace plume {

struct DeviceVolumes;

/// The distance between samples along a ray, and across the image, in voxels.
inline constexpr double march_step_voxels = 0.75;
inline constexpr double sample_spacing_voxels = 0.65;
/// Samples are never closer on screen than this many pixels.
inline constexpr float min_sample_spacing = 1.1F;
/// A ray ends, as opaque, once less light than this gets through. Any more, and bright fire behind soot shows bands.
inline constexpr float min_ray_transmittance = 1.F / 8192;
/// Within a slice, fire is integrated in substeps over which the temperature changes by at most this many kelvin, and
/// the flame by at most this fraction of the sheet's width.
inline constexpr float substep_kelvin = 150;
inline constexpr float substep_sheet_fraction = 0.35F;
inline constexpr int max_substeps = 8;

/// A layer of view space, in metres of depth. The volumes are sampled in its middle.
struct Slice {
    float front;
    float thickness;

    float middle() const { return front + 0.5F * thickness; }
    float back() const { return front + thickness; }
};

/// Indices of slices, from `begin` up to `end`.
struct SliceRange {
    int begin = std::numeric_limits<int>::max();
    int end = 0;

    bool empty() const { return begin >= end; }
    bool contains(int slice) const { return slice >= begin && slice < end; }
    void extend(const SliceRange& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
};

/// Where an `OccupiedBox` may show, with the reach of the filter.
struct BrickFootprint {
    PixelBox pixels;
    float nearest, furthest;
    SliceRange slices;  ///< Those whose middles lie between these depths.
    bool is_fire;
};

/// A packed volume as one view sees it.
struct ViewVolume {
    PackedVolume packed;
    VolumeMaterial material;         ///< Its glow has the exposure applied.
    glm::dmat4 view_to_voxel{1};     ///< From metres right, down and forward of the eye, to packed voxel coordinates.
    double step = 0;                 ///< The thickness of slice that it needs, over which its optical depth is stored.
    const Volume* source = nullptr;  ///< Only valid while the `LitVolume` is.
    glm::dmat4 view_to_velocity{1};
    std::vector<BrickFootprint> footprints;
    std::vector<std::vector<uint32_t>> tile_footprints;  ///< For each tile, the indices of those that touch it.
    /// For each tile, the slices to sample. The first and the last two are empty, unless they are behind the eye.
    std::vector<SliceRange> tile_slices;

    /// The pixels between samples at `depth`, in X and Y. It changes in quarter octaves, so that slices share filters.
    glm::vec2 sample_spacing(const View& view, float depth) const;
};

/// One frame's volumes, ready to march.
class VolumeFrame {
public:
    /// With `for_device`, which must be of the same volumes, it lays out their packed bricks and fills none.
    void prepare(std::span<const LitVolume> volumes, const ViewConstants& constants,
                 const DeviceVolumes* for_device = nullptr);
    const DeviceVolumes* for_device() const { return for_device_; }
    /// Frees the packed bricks, and leaves the frame empty.
    void clear();

    /// The volumes that are in view.
    std::span<const ViewVolume> volumes() const { return {volumes_.data(), count_}; }
    bool empty() const { return count_ == 0; }
    /// Front to back. There may be gaps where no volume is.
    std::span<const Slice> slices() const { return slices_; }
    const MotionField& motion() const { return motion_; }
    /// Only valid if there are volumes.
    const ViewConstants& constants() const { return *constants_; }
    /// How much of a slice is drawn: 0 behind the eye, and less than 1 within the camera's `near_fade`.
    float fade(const Slice& slice) const;

    /// The tiles are numbered by rows.
    int tile_columns() const { return (constants_->view.size.width + tile_width - 1) / tile_width; }
    int tile_rows() const { return (constants_->view.size.height + tile_height - 1) / tile_height; }
    /// The slices that any volume needs in a tile.
    SliceRange slices_of_tile(size_t tile) const;

private:
    std::optional<ViewConstants> constants_;
    const DeviceVolumes* for_device_ = nullptr;
    std::vector<ViewVolume> volumes_;
    size_t count_ = 0;
    std::vector<Slice> slices_;
    MotionField motion_;
};

}  // namespace plume
