#pragma once

#include <vector>

#include "sim/particles/rng.h"

namespace plume {

/// A divergence-free noise velocity field with an RMS speed of 1: a sum of random transverse waves (Kraichnan 1970;
/// Fung and others 1992). It needs no gathers, and sums in 16-bit fixed point, which is exact on every machine and
/// fills twice as many SIMD lanes as floats. Each octave repeats after about 100 eddies, with a different period.
class CurlNoise {
public:
    struct Spectrum {
        double eddy_size;  ///< In metres: half the first octave's wavelength.
        int octaves;
        double roughness;    ///< Each octave's speed relative to the one before.
        double churn_speed;  ///< The typical phase speed of the waves, in m/s.
        Vec3 drift;          ///< The velocity of the whole pattern, in m/s.
        double period = 0;   ///< If above 0, frequencies are rounded so that the field repeats after this many seconds.
    };
    CurlNoise(const Spectrum& spectrum, RandomKey key);

    /// `potential`, if given, receives the vector potential whose curl is the velocity.
    void sample(const Column3& positions, size_t count, double time, Column3& velocity, Column3* potential) const;

    /// A 16-bit number repeated in both halves of 32 bits, so that one load broadcasts it to a vector.
    using Int16Pair = uint32_t;
    struct Wave {
        std::array<Int16Pair, 3> wave_vector;  ///< In cycles per spatial period of its octave.
        std::array<Int16Pair, 3> velocity;
        std::array<Int16Pair, 3> potential;
        double initial_phase;  ///< In turns.
        double frequency;      ///< In Hz.
    };
    struct Waves {
        std::vector<Wave> all;
        std::vector<float> periods_per_metre;  ///< For each octave.
        float velocity_scale;                  ///< Converts the fixed-point sum to a velocity.
        float potential_scale;
    };
    static constexpr int waves_per_octave = 10;
    static constexpr int max_octaves = 6;

private:
    Waves waves_{};
};

/// Still noise with patches about `size` metres wide, for `sample_patches`.
inline CurlNoise patch_noise(double size, RandomKey key) {
    return {{.eddy_size = size, .octaves = 3, .roughness = 0.5, .drift = Vec3(0.0)}, key};
}

/// One component of the noise, mapped so that it is about evenly spread between 0 and 1.
inline void sample_patches(const CurlNoise& noise, Column3 positions, size_t count, Column& values) {
    for (Column& axis : positions) expand_uniform(axis, count);
    Column3 velocity;
    noise.sample(positions, count, 0, velocity, nullptr);
    values.set_uniform(false);
    for (size_t row = 0; row < count; ++row) {
        const float value = velocity[0][row];
        values.rows[row] = 0.5F + 0.5F * value / std::sqrt(0.4F + value * value);
    }
}

}  // namespace plume
