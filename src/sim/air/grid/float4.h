#pragma once

#include <cstring>

namespace plume::air {

/// Four floats in one register. A compiler vector extension, so it has this width on every instruction set.
using Float4 = float __attribute__((vector_size(4 * sizeof(float))));

inline Float4 load_float4(const void* floats) {
    Float4 result;
    std::memcpy(&result, floats, sizeof result);
    return result;
}

inline void store_float4(Float4 values, void* floats) {
    std::memcpy(floats, &values, sizeof values);
}

/// The strides are from one row of four floats to the next.
inline void transpose_4x4(const float* from, size_t from_stride, float* to, size_t to_stride) {
    const Float4 a = load_float4(from), b = load_float4(from + from_stride);
    const Float4 c = load_float4(from + 2 * from_stride), d = load_float4(from + 3 * from_stride);
    const Float4 ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5),
                 ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const Float4 cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5),
                 cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    store_float4(__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5), to);
    store_float4(__builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7), to + to_stride);
    store_float4(__builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5), to + 2 * to_stride);
    store_float4(__builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7), to + 3 * to_stride);
}

}  // namespace plume::air
