#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>

#include "core/parallel.h"
#include "sim/column.h"

namespace plume::air {

using Cell = glm::ivec3;

/// One thread's unit of work: a range of array indices whose ends are multiples of the widest SIMD vector.
struct Run {
    size_t number;
    size_t begin;
    size_t end;
};

/// The geometry and memory layout of a uniform grid of cubic cells: one flat array with X varying fastest. A layer of
/// ghost cells surrounds the box, with padding beyond it, so a kernel can sweep the array in whole SIMD vectors and
/// reach two cells either way by shifted loads. A face value is stored with the cell whose lower face it is on.
class Lattice {
public:
    /// Covers at least `box`, with the same centre.
    Lattice(const Bounds& box, double cell);

    /// The number of cells along each axis for a box of `size`. In doubles, since it may be huge.
    static Vec3 counts_for(const Vec3& size, double cell);

    const Cell& counts() const { return counts_; }
    double cell() const { return cell_; }
    Bounds bounds() const { return {point(Vec3(-0.5)), point(Vec3(counts_) - 0.5)}; }

    /// Between world space and grid space, in which cell centres have integer coordinates.
    Vec3 point(const Vec3& coordinates) const { return origin_ + coordinates * cell_; }
    Vec3 coordinates(const Vec3& point) const { return (point - origin_) / cell_; }

    /// The length of the array, with ghost cells and padding.
    size_t size() const { return end_ + first_; }
    size_t stride(int axis) const { return strides_[axis]; }
    const std::array<size_t, 3>& strides() const { return strides_; }
    size_t index(const Cell& at) const { return first_ + at.x + at.y * strides_[1] + at.z * strides_[2]; }
    /// The index offset from the lowest of eight neighbouring cell centres to another; bit k of `corner` is axis k.
    size_t corner_offset(int corner) const {
        return (corner & 1) + (corner >> 1 & 1) * strides_[1] + (corner >> 2) * strides_[2];
    }

    /// Calls `visit(cell, index)` for each cell, in storage order.
    template <class Visit>
    void for_cells(const Visit& visit) const {
        for_cells(Cell(0), counts_ - 1, visit);
    }
    /// The same for the cells whose centres lie in `range`, which is in grid space.
    template <class Visit>
    void for_cells_in(const Bounds& range, const Visit& visit) const {
        const Vec3 counts(counts_);
        for_cells(Cell(glm::clamp(glm::ceil(range.low), Vec3(0.0), counts)),
                  Cell(glm::clamp(glm::floor(range.high), Vec3(-1.0), counts - 1.0)), visit);
    }
    template <class Visit>
    void for_cells(const Cell& low, const Cell& high, const Visit& visit) const {
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) visit(Cell(x, y, z), index({x, y, z}));
            }
        }
    }

    /// The ranges cover every cell and face, and do not depend on the number of threads.
    size_t run_count() const { return (end_ - first_ + run_length - 1) / run_length; }
    template <class Body>
    void for_runs(const Body& body) const {
        parallel_for(run_count(), [&](size_t number) {
            const size_t begin = first_ + number * run_length;
            body(Run{number, begin, std::min(begin + run_length, end_)});
        });
    }

private:
    static constexpr size_t run_length = 4096;

    Cell counts_;
    double cell_;
    Vec3 origin_;
    std::array<size_t, 3> strides_;
    size_t first_;
    size_t end_;
};

/// A float (or several) for each index of a grid, initially zero.
class Layer {
public:
    explicit Layer(const Lattice& lattice, size_t floats_per_cell = 1);

    float* data() { return values_.get(); }
    const float* data() const { return values_.get(); }
    float& operator[](size_t index) { return values_[index]; }
    float operator[](size_t index) const { return values_[index]; }

private:
    hwy::AlignedFreeUniquePtr<float[]> values_;  // NOLINT(modernize-avoid-c-arrays)
};

/// One `ScalarField` for each component.
struct Layers : std::array<Layer, 3> {
    explicit Layers(const Lattice& lattice) : std::array<Layer, 3>{Layer(lattice), Layer(lattice), Layer(lattice)} {}

    std::array<float*, 3> pointers() { return {(*this)[0].data(), (*this)[1].data(), (*this)[2].data()}; }
    std::array<const float*, 3> view() const { return {(*this)[0].data(), (*this)[1].data(), (*this)[2].data()}; }
};

/// The interpolation coordinates of a block of particles. Positions outside the grid are clamped to it.
struct Places {
    WordColumn lowest;  ///< The index of the lowest of the eight surrounding cell centres.
    Columns fraction;  ///< The offset from that centre in cells, 0 to 1.

    Places(const Lattice& lattice, const Columns& positions, size_t count);
};

}  // namespace plume::air
