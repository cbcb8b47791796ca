#pragma once

#include <cstdint>
#include <string_view>

#include "core/simd/column.h"

namespace plume {

/// A key for counter-based random numbers; `key / name` derives an independent child key. Nothing is drawn in
/// sequence: a number is a hash of the scene's seed, the emitter's name, a purpose and the particle's seed, so adding
/// anything to a scene changes nothing else.
class RandomKey {
public:
    constexpr explicit RandomKey(uint64_t seed) : bits_(mix(seed)) {}

    constexpr RandomKey operator/(uint64_t index) const { return RandomKey(bits_ + mix(index)); }
    constexpr RandomKey operator/(std::string_view text) const {
        uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
        for (const char character : text) hash = (hash ^ static_cast<uint8_t>(character)) * 0x100000001b3;
        return *this / hash;
    }

    constexpr uint64_t bits() const { return bits_; }
    /// The key as a uniform number in [0, 1).
    constexpr double unit() const { return static_cast<double>(bits_ >> 11) * 0x1p-53; }

private:
    /// The output function of SplitMix64.
    static constexpr uint64_t mix(uint64_t x) {
        x += 0x9e3779b97f4a7c15;
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
        x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
        return x ^ (x >> 31);
    }

    uint64_t bits_;
};

/// A stateless generator for a block of particles: it hashes `key` with each particle's seed. `rng / purpose` gives an
/// independent stream.
struct Rng {
    RandomKey key;
    const UintColumn& seeds;
    size_t count;

    template <class Purpose>
    Rng operator/(Purpose purpose) const {
        return {key / purpose, seeds, count};
    }

    /// For each particle a uniform number in (0, 1), the same on every call.
    void uniform(Column& numbers) const;
    /// The golden-ratio sequence in (0, 1), which is evenly spread over any run of consecutive seeds. A sheet of
    /// particles that is positioned by it has no grain.
    void low_discrepancy(Column& numbers) const;
    /// Unit vectors, uniform over the solid angle from `hollow` to `spread` degrees off the unit `axis`.
    void uniform_cone(const Vec3& axis, double spread, Column3& directions, double hollow = 0) const;
};

}  // namespace plume
