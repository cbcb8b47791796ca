#pragma once

#include <cstring>

namespace plume::air {

/// Four floats in one register. A compiler vector extension, so it has this width on every instruction set.
using Quad = float __attribute__((vector_size(4 * sizeof(float))));

inline Quad quad_at(const void* floats) {
    Quad quad;
    std::memcpy(&quad, floats, sizeof quad);
    return quad;
}

}  // namespace plume::air
