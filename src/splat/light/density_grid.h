#pragma once

#include <span>

#include "core/simd/column.h"
#include "splat/light/cascade_layout.h"
#include "splat/light/light_grid.h"

namespace plume {

/// The extinction of lit particles, deposited on one grid for each cascade that has any. Each particle is counted once
/// in all, so the cascades' optical depths add. Each frame calls `begin`, `add` for every chunk, `fit` and `deposit`.
class DensityGrid {
public:
    /// Optical depths are summed in fixed point. They saturate at 256 in one cell, well short of overflow.
    static constexpr float fixed_one = 0x1p22F;
    static constexpr uint32_t fixed_max = 1U << 30;

    void begin(size_t chunks, size_t rows);
    /// Safe to call from many threads. `coverage` × `size`² is the area that a particle blocks, in m².
    void add(size_t chunk, size_t first_row, const Column3& positions, size_t count, const Column& size,
             const Column& coverage);
    /// Sorts the samples into cascades, and fits a grid to those of each, which takes no memory. `resolution` is in
    /// cells per view height, and `reference_height` is as for `CascadeLayout`.
    void fit(const View& view, double reference_height, double resolution);

    /// Fills the grids' `optical_depths`.
    void deposit();

    struct Cascade {
        LightGrid grid;
        /// The cell size that the resolution asks for. The grid's is larger if thin smoke is spread very wide.
        double nominal_cell_size = 1;
        /// The optical depth over one cell's length. It is above 0 at all eight grid points around every particle.
        ScalarVolume optical_depths;
    };
    const CascadeLayout& layout() const { return layout_; }
    /// The indices of the cascades that have particles in this frame, from fine to coarse.
    std::span<const int> occupied() const { return occupied_; }
    const Cascade& cascade(int index) const { return cascades_[index]; }

    /// The samples of one chunk, as a structure of arrays.
    struct DensitySamples {
        std::array<const float*, 3> position;
        const float* size;
        const float* coverage;
        size_t count;
    };
    /// What some samples put into one cascade.
    struct Contents {
        Bounds bounds;
        double max_size = 0;
        /// The area that they block, in 2^-40 of the square of the view height. An integer, so any order gives one sum.
        int64_t area = 0;

        void add(const Contents& other);
    };

private:
    struct Chunk {
        size_t first_row = 0;
        size_t count = 0;
        CascadeLayout::Range cascades;
    };
    using AllContents = std::array<Contents, CascadeLayout::count>;

    DensitySamples samples_of(const Chunk& chunk) const;
    double focus_depth(const View& view) const;
    AllContents classify();
    void fit_grid(int index, const Contents& contents, double resolution);
    void deposit_cascade(int index);

    std::vector<Chunk> chunks_;
    std::array<std::vector<float>, 5> columns_;  ///< X, y, z, size and coverage.
    /// Per-thread sums. They are in fixed point, so the total does not depend on how work is divided among threads.
    std::vector<std::vector<uint32_t>> shards_;
    CascadeLayout layout_;
    std::vector<int> occupied_;
    std::array<Cascade, CascadeLayout::count> cascades_;
};

}  // namespace plume
