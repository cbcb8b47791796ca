#pragma once

/// Structure-of-arrays storage for SIMD kernels. A block is up to 512 items, usually particles. A column holds one
/// attribute of a block, and a row is one item's index in it.

#include <array>
#include <cstddef>
#include <cstdint>

#include <glm/mat3x3.hpp>
#include "core/math/vectors.h"

namespace plume {

/// The most rows in a block: few enough that its columns stay in the L1 cache.
inline constexpr size_t block_capacity = 512;
/// Floats in the widest SIMD vector. Kernels run whole vectors, so they also compute on up to 15 unused rows.
inline constexpr size_t max_lanes = 16;

/// One float for each row of a block. A column is uniform while all its rows are equal: then only one SIMD vector is
/// stored and computed, which is why a value or a force that is the same for all particles costs nothing each.
struct alignas(64) Column {
    std::array<float, block_capacity> rows{};
    /// Row i is stored at `rows[i & mask]`: the index mask is all ones, or 0 if the column is uniform.
    size_t mask = ~size_t{0};

    bool is_uniform() const { return mask == 0; }
    /// Changes only the flag, for a kernel that is about to write the rows. `expand_uniform` keeps the value.
    void set_uniform(bool all_equal) { mask = all_equal ? 0 : ~size_t{0}; }
    float operator[](size_t row) const { return rows[row & mask]; }

    /// Makes the column uniform.
    void fill(float value) {
        for (size_t i = 0; i < max_lanes; ++i) rows[i] = value;
        mask = 0;
    }
};

/// Three columns: a vector or a colour for each row.
struct Column3 : std::array<Column, 3> {
    Vec3 at(size_t row) const { return {(*this)[0][row], (*this)[1][row], (*this)[2][row]}; }
    /// None of the three columns may be uniform.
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

/// One 32-bit integer for each row. Never uniform.
struct alignas(64) UintColumn : std::array<uint32_t, block_capacity> {};

/// sum += weight × vector, for the first `count` rows.
void add_scaled(Column3& sum, const Column& weight, const Vec3& vector, size_t count);
/// sum += weight × vectors.
void add_scaled(Column3& sum, const Column& weight, const Column3& vectors, size_t count);
/// product = product × factor.
void multiply(Column& product, const Column& factor, size_t count);
/// Makes a uniform column non-uniform, by copying its value to the first `count` rows.
void expand_uniform(Column& column, size_t count);

struct ValueRange {
    float low;
    float high;
};
/// The minimum and maximum of the first `count` rows.
ValueRange value_range(const Column& column, size_t count);

/// sum += matrix × vectors.
inline void add_transformed(Column3& sum, const glm::dmat3& matrix, const Column3& vectors, size_t count) {
    for (int axis = 0; axis < 3; ++axis) add_scaled(sum, vectors[axis], matrix[axis], count);
}

}  // namespace plume
