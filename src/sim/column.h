#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/vectors.h"

namespace plume {

/// Particles are stepped in blocks of at most this many, whose columns then stay in the first-level cache.
inline constexpr size_t block_capacity = 512;
/// Floats in the widest vector. Kernels run whole vectors, so they also compute on up to 15 unused rows.
inline constexpr size_t widest_vector = 16;

/// One number for each particle of a block. While all are equal only one vector is kept and computed,
/// which is why steady forces and constant values cost nothing per particle.
struct alignas(64) Column {
    std::array<float, block_capacity> rows{};
    /// Row i is stored at `rows[i & mask]`.
    size_t mask = ~size_t{0};

    bool uniform() const { return mask == 0; }
    void set_uniform(bool all_equal) { mask = all_equal ? 0 : ~size_t{0}; }
    float operator[](size_t row) const { return rows[row & mask]; }

    void fill(float value) {
        for (size_t i = 0; i < widest_vector; ++i) rows[i] = value;
        mask = 0;
    }
};

/// A vector or a colour for each particle.
struct Columns : std::array<Column, 3> {
    Vec3 at(size_t row) const { return {(*this)[0][row], (*this)[1][row], (*this)[2][row]}; }
    /// None of the three may be uniform.
    void set(size_t row, const Vec3& value) {
        for (int axis = 0; axis < 3; ++axis) (*this)[axis].rows[row] = static_cast<float>(value[axis]);
    }
    void set_uniform(bool all_equal) {
        for (Column& column : *this) column.set_uniform(all_equal);
    }
    void fill(const Vec3& value) {
        for (int axis = 0; axis < 3; ++axis) (*this)[axis].fill(static_cast<float>(value[axis]));
    }
};

struct alignas(64) WordColumn : std::array<uint32_t, block_capacity> {};

/// sum += weight × vector, for the first `count` rows.
void add_scaled(Columns& sum, const Column& weight, const Vec3& vector, size_t count);
/// sum += weight × vectors.
void add_scaled(Columns& sum, const Column& weight, const Columns& vectors, size_t count);
/// product = product × factor.
void multiply(Column& product, const Column& factor, size_t count);
/// Writes out the first `count` rows of a uniform column.
void spread(Column& column, size_t count);

struct Extent {
    float low;
    float high;
};
/// The least and the greatest of the first `count` rows.
Extent extent_of(const Column& column, size_t count);

}  // namespace plume
