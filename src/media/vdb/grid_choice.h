#pragma once

#include <span>
#include <vector>

#include "geometry/volume/grid_names.h"
#include "media/vdb/protocol.h"

namespace plume::vdb {

/// The grids of a file, by index, that each channel is read from. Grids with the same name add up.
struct GridChoice {
    std::vector<size_t> density;
    std::vector<size_t> temperature;
    std::vector<size_t> flame;
    std::vector<size_t> velocity;
    std::vector<size_t> color;
};

/// Empty grids are left out. Throws InputError with only the cause if a grid that `names` asks for is missing, if a
/// chosen one cannot be used, or if it is not clear which to draw.
GridChoice choose_grids(std::span<const GridRecord> grids, const GridNames& names);

/// Quoted, in printable ASCII.
std::string quoted_name(const GridRecord& grid);

}  // namespace plume::vdb
