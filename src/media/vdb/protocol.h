#pragma once

/// What Plume and its converter (converter/main.cpp) send each other, as the bytes of these structs.
///
/// The converter serves one `Request` after another.
///
/// To a `read` it answers with a `FileRecord` and its `GridRecord`s. Then it answers each index of a grid, a
/// `uint64_t`, with that grid's bricks, until `end_of_file`.
///
/// After a `write` Plume sends a `FileRecord`, and each `GridRecord` followed by its bricks. The converter answers with
/// the file's size, a `uint64_t`, and its bytes.
///
/// A brick is its `BrickOrigin`, then 8³ floats for each component, with X varying fastest. A 0 is an empty voxel.

#include <array>
#include <cstdint>

namespace plume::vdb {

using BrickOrigin = std::array<int32_t, 3>;  ///< The index of its lowest voxel.

/// The converter's exit status.
enum Status { success = 0, failed = 3, truncated = 4, out_of_memory = 5 };

struct Request {
    enum Kind : uint64_t { read, write } kind;
    // Only for a `read`.
    uint64_t max_bytes;
    uint64_t max_cpu_seconds;
    std::array<char, 4096> path;  ///< Texts end with a 0.
};

inline constexpr uint64_t end_of_file = UINT64_MAX;

struct FileRecord {
    uint64_t grid_count;
    std::array<char, 1024> material;  ///< The metadata `plume_material`.
};

struct GridRecord {
    std::array<char, 256> name;
    /// From voxel indices to world space, in column-major order.
    std::array<double, 16> transform;
    uint64_t components;   ///< 1 or 3, or 0 if the values are not real numbers.
    uint64_t brick_count;  ///< Of those that are not all 0.

    // The rest is only set in reading.

    std::array<char, 64> value_type;
    std::array<int64_t, 3> min;  ///< The bounds of the voxels that are not 0, ends included.
    std::array<int64_t, 3> max;
    double min_value;
    double max_value;
    bool is_affine;
    bool is_level_set;    ///< Its inside is then sent as 1.
    bool has_non_finite;  ///< Such values are sent as 0.
};

}  // namespace plume::vdb
