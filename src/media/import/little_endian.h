#pragma once

#include <bit>
#include <cstring>

namespace plume {

/// The bytes need no alignment.
template <class Number>
Number load_little_endian(const void* bytes) {
    static_assert(std::endian::native == std::endian::little);
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

}  // namespace plume
