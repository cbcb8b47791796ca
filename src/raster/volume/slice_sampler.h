#pragma once

#include "raster/volume/volume_frame.h"

namespace plume {

inline constexpr int microtile_columns = tile_width / microtile_size;
inline constexpr int microtile_rows = tile_height / microtile_size;

/// One bit for each microtile of a tile, in a word for each row.
using MicrotileMask = std::array<uint32_t, microtile_rows>;

/// The microtiles of each of a volume's two layers.
struct LayerMasks {
    MicrotileMask smoke, fire;
};

/// One slice of one volume at the pixels of a tile. A microtile that is not in a layer's mask is empty, and its values
/// are stale.
struct SliceImage {
    /// The slice's optical depth along the view axis, and that times the scattered red, green and blue.
    TilePlanes<4> smoke;
    TilePlanes<2> fire;  ///< Temperature and flame.
    LayerMasks occupied;
};

/// The quadratic B-spline that takes one axis of a lattice of samples to the pixels of a tile.
struct alignas(64) SplineTaps {
    /// For each pixel, the weights of three samples in a row, and the index of the first.
    std::array<std::array<float, tile_width>, 3> weights{};
    std::array<int32_t, tile_width> first{};
    /// For each row or column of microtiles, a bit for each sample that it reads.
    std::array<uint64_t, microtile_columns> reach{};
    float spacing = 0;  ///< In pixels.
    double origin = 0;  ///< Of sample 0, in pixels from the centre of the frame.
    int count = 0;

    /// `first_pixel` is the centre of the tile's first pixel, from the centre of the frame.
    void place(double first_pixel, int pixels, float new_spacing);
};

/// Resamples slices of a volume to the pixels of one tile. It interpolates the voxels trilinearly on a screen-aligned
/// lattice that is a little finer than they are, and takes that to the pixels with a separable quadratic B-spline.
/// That hides the creases of trilinear interpolation, and where a voxel spans several pixels it is cheaper too.
struct SliceSampler {
    /// The most rows of samples that a tile needs, and the floats in one, padded for unaligned loads.
    static constexpr int max_rows = tile_height + 2;
    static constexpr int row_floats = tile_width + 32;

    /// The samples of one layer of a slice, by row and channel, and the same filtered along X.
    template <size_t channels>
    struct alignas(64) Layer {
        std::array<std::array<std::array<float, row_floats>, channels>, max_rows> samples{};
        std::array<std::array<std::array<float, tile_width>, channels>, max_rows> rows{};
        std::array<uint64_t, max_rows> occupied{};  ///< A bit for each sample that is not empty.
    };

    const ViewVolume* volume = nullptr;
    const View* view = nullptr;
    glm::ivec2 tile_origin{0};
    SplineTaps x_taps, y_taps;
    /// The weights of `y_taps` for each row of microtiles, each row of samples from its first, and each of its pixels.
    alignas(64) std::array<std::array<std::array<float, microtile_pixels>, 6>, microtile_rows> row_weights{};
    Layer<4> smoke;
    Layer<2> fire;

    void begin_tile(const ViewVolume& new_volume, const View& new_view, glm::ivec2 origin);
    /// Fills the `wanted` microtiles of `image`.
    void sample(const Slice& slice, const LayerMasks& wanted, SliceImage& image);
};

}  // namespace plume
