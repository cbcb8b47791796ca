/// Light is swept through a volume one slice at a time. These types present a sparse grid's slices as dense rectangles,
/// which SIMD kernels can read with no regard for bricks. In a slice, U runs along a row and V from row to row; W runs
/// from slice to slice.

#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "core/simd/column.h"
#include "geometry/volume/sparse_grid.h"

namespace plume {

/// One channel of a sparse grid: where each brick's values are.
using BrickChannel = std::span<float* const>;

struct VoxelBox {
    glm::ivec3 low, size;
};
/// The grid must have a brick.
VoxelBox box_round_bricks(const SparseGrid& grid);

/// The grid axes that serve as U, V and W, when `axis` is W. Rows along X are contiguous, and by far the fastest.
inline glm::ivec3 slice_axes(int axis) {
    return axis == 0 ? glm::ivec3(1, 2, 0) : glm::ivec3(0, 3 - axis, axis);
}
/// The components of a grid vector in the order U, V, W.
template <class Vector>
Vector to_slice_space(const Vector& vector, const glm::ivec3& axes) {
    return {vector[axes.x], vector[axes.y], vector[axes.z]};
}

/// A 2D array with a margin of zeros, which filter taps and the tail of a SIMD vector may touch.
class PaddedImage {
public:
    static constexpr int margin_rows = 2;
    static constexpr int margin_columns = 2 * max_lanes;

    PaddedImage(int width, int height)
        : pitch_(width + margin_columns), values_(pitch_ * (height + 2 * margin_rows) + 2 * margin_columns) {}

    ptrdiff_t pitch() const { return pitch_; }
    float* row(int v) { return values_.data() + margin_columns + (v + margin_rows) * pitch_; }
    void clear() { std::ranges::fill(values_, 0.F); }

private:
    ptrdiff_t pitch_;
    std::vector<float> values_;
};

/// One value for each of a bundle of parallel rays, at the place where it crosses the current slice. The rays move by
/// whole cells, so only the origin of the array moves, and no value is copied or blurred.
class RayBundle {
public:
    /// Rays are tracked this far outside the slice.
    static constexpr int margin = 2;

    /// `size` is that of all slices together. `slope` is the rays' mean motion for each slice, 2 cells at most.
    RayBundle(const glm::ivec3& size, const Vec2& slope, float entering_value);

    ptrdiff_t pitch() const { return pitch_; }
    float* at(int u, int v) { return values_.data() + origin_ + u + v * pitch_; }
    void advance(const glm::ivec2& step);
    void scale(float factor);

private:
    glm::ivec2 size_;
    ptrdiff_t pitch_;
    ptrdiff_t origin_;
    float entering_value_;
    std::vector<float> values_;
};

/// A sparse grid's bricks, grouped into runs that are adjacent along U.
class Slices {
public:
    struct Run {
        int u, v;  ///< Its first cell, counted from `low()`.
        int width;
        size_t first, count;  ///< A range of `order_`.
    };

    /// Each brick has `side` cells along a side: `brick_side`, or half of that. The grid must have a brick.
    Slices(const SparseGrid& grid, int axis, int side = brick_side);

    const glm::ivec3& axes() const { return axes_; }
    /// The box round the bricks, in cells along U, V and W.
    const glm::ivec3& low() const { return low_; }
    const glm::ivec3& size() const { return size_; }
    std::span<const Run> runs(int slice) const { return layers_[slice / side_]; }

    /// Copies a run's `Side` rows to the corner of `image`, with zeros after them.
    template <int Side = brick_side>
    void load(const Run& run, int slice, BrickChannel channel, PaddedImage& image) const {
        copy<Side, true>(run, slice, channel, image);
        for (int v = 0; v < Side; ++v) std::fill_n(image.row(v) + run.width, max_lanes + 4, 0.F);
    }
    template <int Side = brick_side>
    void store(const Run& run, int slice, PaddedImage& image, BrickChannel channel) const {
        copy<Side, false>(run, slice, channel, image);
    }

private:
    template <int Side, bool ToImage>
    void copy(const Run& run, int slice, BrickChannel channel, PaddedImage& image) const {
        const glm::ivec3 strides = to_slice_space(glm::ivec3(1, Side, Side * Side), axes_);
        const ptrdiff_t pitch = image.pitch();
        for (size_t index = 0; index < run.count; ++index) {
            float* cells = channel[order_[run.first + index]] + ptrdiff_t{slice % Side} * strides.z;
            float* pixels = image.row(0) + index * Side;
            for (int v = 0; v < Side; ++v, cells += strides.y, pixels += pitch) {
                if (strides.x == 1) {
                    std::memcpy(ToImage ? pixels : cells, ToImage ? cells : pixels, Side * sizeof(float));
                    continue;
                }
                for (ptrdiff_t u = 0; u < Side; ++u) {
                    (ToImage ? pixels[u] : cells[u * Side]) = ToImage ? cells[u * Side] : pixels[u];
                }
            }
        }
    }

    glm::ivec3 axes_;
    int side_;
    glm::ivec3 low_{0};
    glm::ivec3 size_{0};
    std::vector<uint32_t> order_;  ///< The bricks' indices, sorted by W, V and U.
    std::vector<std::vector<Run>> layers_;
};

}  // namespace plume
