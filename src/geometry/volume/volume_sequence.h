#pragma once

#include <string>
#include <vector>

#include "geometry/volume/grid_names.h"
#include "geometry/volume/volume.h"

namespace plume {

/// How the grids of a file become the channels of a volume.
struct GridOptions {
    GridNames names;
    /// The kelvin in one unit of the temperature grid. Without it, the unit is judged from the values.
    std::optional<double> temperature_scale;

    bool operator==(const GridOptions&) const = default;
};

/// What is known of a sequence once all its files have been read.
struct VolumeSummary {
    Bounds bounds;               ///< Round every frame, in the files' own space.
    size_t max_bricks = 0;       ///< Of `Volume::voxels`, in any frame.
    size_t max_voxel_bytes = 0;  ///< The same, as `SparseGrid::bytes`.
    size_t max_velocity_bytes = 0;
    int max_channels = 0;
    bool has_own_material = false;  ///< Plume wrote the files.
    std::vector<std::string> warnings;
};

/// The frames of a volume on disk: one file, or files with consecutive numbers. Safe to call from any thread.
class VolumeSequence {
public:
    virtual ~VolumeSequence() = default;

    /// Both are 0 for a single file.
    virtual int64_t first_number() const = 0;
    virtual int64_t last_number() const = 0;

    /// Reads every file on the first call with these options. Throws InputError if one cannot be used.
    virtual const VolumeSummary& summary(const GridOptions& options) const = 0;
    /// In the file's own space. The latest frame stays in memory.
    virtual Volume load(int64_t number, const GridOptions& options) const = 0;
};

}  // namespace plume
