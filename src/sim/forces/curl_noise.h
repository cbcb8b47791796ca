#pragma once

#include <vector>

#include "sim/random.h"

namespace plume {

/// A swirling, incompressible wind with an RMS speed of 1, made as a sum of random transverse waves (Kraichnan 1970;
/// Fung and others 1992). Unlike a tiled grid it never repeats, and it needs no gathers.
class CurlNoise {
public:
    struct Spectrum {
        double eddy_size;
        int octaves;
        double roughness;
        double churn_speed;  ///< m/s at which the waves pass through each other.
        Vec3 drift;          ///< m/s at which they travel together.
    };
    CurlNoise(const Spectrum& spectrum, RandomKey key);

    /// `potential`, if given, gets the field whose curl is the velocity.
    void sample(const Columns& positions, size_t count, double time, Columns& velocity, Columns* potential) const;

    struct Wave {
        glm::vec3 turns_per_metre;
        glm::vec3 velocity;
        glm::vec3 potential;
        double first_phase;  ///< In turns.
        double turns_per_second;
    };
    static constexpr int waves_per_octave = 10;
    static constexpr int most_octaves = 6;

private:
    std::vector<Wave> waves_;
};

}  // namespace plume
