#pragma once

#include "core/simd/column.h"
#include "splat/light/light_grid.h"

namespace plume {

/// The extinction of lit particles, deposited on a grid. Each frame calls `begin`, `add` for every chunk, and `finish`.
class DensityGrid {
public:
    void begin(size_t chunks, size_t rows);
    /// Safe to call from many threads. `coverage` × `size`² is the area that a particle blocks, in m².
    void add(size_t chunk, size_t first_row, const Column3& positions, size_t count, const Column& size,
             const Column& coverage);
    /// Fits a grid to the samples, within `window`, and deposits them on it. Returns false if there are none.
    bool finish(const Bounds& window, double cell_size);

    const LightGrid& grid() const { return grid_; }
    /// The optical depth over one cell's length. It is above 0 at all eight grid points around every particle.
    const ScalarVolume& optical_depths() const { return optical_depths_; }

    /// The samples of one chunk, as a structure of arrays.
    struct DensitySamples {
        std::array<const float*, 3> position;
        const float* size;
        const float* coverage;
        size_t count;
    };

private:
    struct Chunk {
        size_t first_row = 0;
        size_t count = 0;
        Bounds bounds;
        double max_size = 0;
    };

    std::vector<Chunk> chunks_;
    std::array<std::vector<float>, 5> columns_;  ///< X, y, z, size and coverage.
    /// Per-thread sums. They are in fixed point, so the total does not depend on how work is divided among threads.
    std::vector<std::vector<uint32_t>> shards_;
    LightGrid grid_;
    ScalarVolume optical_depths_;
};

}  // namespace plume
