#pragma once

#include "sim/column.h"
#include "splat/light/lattice.h"

namespace plume {

/// The extinction of lit particles, deposited on a grid. Each frame calls `begin`, `add` for every chunk, and `finish`.
class Density {
public:
    void begin(size_t parts, size_t rows);
    /// Safe to call from many threads. `coverage` × `size`² is the area that a particle blocks, in m².
    void add(size_t part, size_t first_row, const Columns& places, size_t count, const Column& size,
             const Column& cover);
    /// Fits a grid to the samples, within `window`, and deposits them on it. Returns false if there are none.
    bool finish(const Bounds& window, double cell);

    const Lattice& lattice() const { return lattice_; }
    /// The optical depth over one cell's length. It is above 0 at all eight grid points around every particle.
    const Volume& depths() const { return depths_; }

    /// The samples of one chunk, as a structure of arrays.
    struct Motes {
        std::array<const float*, 3> position;
        const float* size;
        const float* cover;
        size_t count;
    };

private:
    struct Part {
        size_t first_row = 0;
        size_t count = 0;
        Bounds bounds;
        double widest = 0;
    };

    std::vector<Part> parts_;
    std::array<std::vector<float>, 5> columns_;  ///< X, y, z, size and coverage.
    /// Per-thread sums. They are in fixed point, so the total does not depend on how work is divided among threads.
    std::vector<std::vector<uint32_t>> shards_;
    Lattice lattice_;
    Volume depths_;
};

}  // namespace plume
