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

}  // namespace plume::air
