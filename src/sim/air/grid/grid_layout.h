#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "core/parallel.h"
#include "core/simd/column.h"

namespace plume::air {

using CellCoord = glm::ivec3;

/// A box of cells, both ends included.
struct CellBox {
    CellCoord low;
    CellCoord high;
};

/// One thread's unit of work: a range of array indices whose ends are multiples of the widest SIMD vector.
struct IndexRange {
    size_t ordinal;
    size_t begin;
    size_t end;
};

/// The geometry and memory layout of a uniform grid of cubic cells: one flat array with X varying fastest. A layer of
/// ghost cells surrounds the box, with padding beyond it, so a kernel can sweep the array in whole SIMD vectors and
/// reach two cells either way by shifted loads. Each row starts at a multiple of the widest vector. A face value is
/// stored with the cell whose lower face it is on.
class GridLayout {
public:
    /// Covers at least `box`, with the same centre.
    GridLayout(const Bounds& box, double cell_size);
    /// A grid of unit cells, with the first at the origin.
    explicit GridLayout(const CellCoord& resolution);

    /// The number of cells along each axis for a box of `size`. In doubles, since it may be huge.
    static Vec3 resolution_for(const Vec3& size, double cell_size);

    const CellCoord& resolution() const { return resolution_; }
    double cell_size() const { return cell_size_; }
    Bounds bounds() const { return {to_world(Vec3(-0.5)), to_world(Vec3(resolution_) - 0.5)}; }

    /// Between world space and grid space, in which cell centres have integer coordinates.
    Vec3 to_world(const Vec3& grid_position) const { return origin_ + grid_position * cell_size_; }
    Vec3 to_grid(const Vec3& world_position) const { return (world_position - origin_) / cell_size_; }

    /// The length of the array, with ghost cells and padding.
    size_t size() const { return end_ + begin_; }
    size_t stride(int axis) const { return strides_[axis]; }
    const std::array<size_t, 3>& strides() const { return strides_; }
    size_t index(const CellCoord& cell) const { return begin_ + cell.x + cell.y * strides_[1] + cell.z * strides_[2]; }
    /// The inverse of `index`, for a cell with no negative coordinate.
    CellCoord cell_at(size_t index) const {
        const size_t offset = index - begin_;
        return CellCoord(offset % strides_[1], offset % strides_[2] / strides_[1], offset / strides_[2]);
    }
    /// The index offset from the lowest of eight neighbouring cell centres to another; bit k of `corner` is axis k.
    size_t corner_offset(int corner) const {
        return (corner & 1) + (corner >> 1 & 1) * strides_[1] + (corner >> 2) * strides_[2];
    }

    /// The cells whose centres lie in `range`, which is in grid space. If there are none, `high` is below `low`.
    CellBox cells_in(const Bounds& range) const {
        const Vec3 extent(resolution_);
        return {CellCoord(glm::clamp(glm::ceil(range.min), Vec3(0.0), extent)),
                CellCoord(glm::clamp(glm::floor(range.max), Vec3(-1.0), extent - 1.0))};
    }

    /// Calls `visit(cell, index)` for each cell, in storage order.
    template <class Visit>
    void for_each_cell(const Visit& visit) const {
        for_each_cell(CellCoord(0), resolution_ - 1, visit);
    }
    /// The same for the cells whose centres lie in `range`, which is in grid space.
    template <class Visit>
    void for_each_cell_in(const Bounds& range, const Visit& visit) const {
        const CellBox box = cells_in(range);
        for_each_cell(box.low, box.high, visit);
    }
    template <class Visit>
    void for_each_cell(const CellCoord& low, const CellCoord& high, const Visit& visit) const {
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) visit(CellCoord(x, y, z), index({x, y, z}));
            }
        }
    }

    /// The ranges cover every cell and face, and do not depend on the number of threads.
    size_t range_count() const { return (end_ - begin_ + range_length - 1) / range_length; }
    template <class Body>
    void parallel_for_ranges(const Body& body) const {
        parallel_for(range_count(), [&](size_t ordinal) {
            const size_t begin = begin_ + ordinal * range_length;
            body(IndexRange{ordinal, begin, std::min(begin + range_length, end_)});
        });
    }

private:
    static constexpr size_t range_length = 4096;

    CellCoord resolution_;
    double cell_size_ = 1;
    Vec3 origin_{0.0};
    std::array<size_t, 3> strides_;
    size_t begin_;
    size_t end_;
};

/// A float (or several) for each index of a grid, initially zero. Pages that are never written take no memory.
class ScalarField {
public:
    explicit ScalarField(const GridLayout& layout, size_t floats_per_cell = 1)
        : ScalarField(layout.size() * floats_per_cell) {}
    explicit ScalarField(size_t count);

    float* data() { return values_; }
    const float* data() const { return values_; }
    float& operator[](size_t index) { return values_[index]; }
    float operator[](size_t index) const { return values_[index]; }

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };
    std::unique_ptr<void, Free> memory_;
    float* values_;
};

/// One `ScalarField` for each component.
struct VectorField : std::array<ScalarField, 3> {
    explicit VectorField(const GridLayout& layout)
        : std::array<ScalarField, 3>{ScalarField(layout), ScalarField(layout), ScalarField(layout)} {}

    std::array<float*, 3> pointers() { return {(*this)[0].data(), (*this)[1].data(), (*this)[2].data()}; }
    std::array<const float*, 3> const_pointers() const {
        return {(*this)[0].data(), (*this)[1].data(), (*this)[2].data()};
    }
};

/// The interpolation coordinates of a block of particles. Positions outside the grid are clamped to it.
struct GridPositions {
    UintColumn base_index;  ///< The index of the lowest of the eight surrounding cell centres.
    Column3 fraction;       ///< The offset from that centre in cells, 0 to 1.

    GridPositions(const GridLayout& layout, const Column3& positions, size_t count);
};

}  // namespace plume::air
