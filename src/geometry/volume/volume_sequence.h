#pragma once

#include <string>
#include <vector>

#include "geometry/volume/grid_names.h"
#include "geometry/volume/volume.h"

namespace plume {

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

    /// Reads every file on the first call with these names. Throws InputError if one cannot be used.
    virtual const VolumeSummary& summary(const GridNames& names) const = 0;
    /// In the file's own space. `temperature_scale` is the kelvin in one unit of the temperature grid; without it, the
    /// unit is judged from the values.
    virtual Volume load(int64_t number, const GridNames& names, std::optional<double> temperature_scale) const = 0;
};

}  // namespace plume
