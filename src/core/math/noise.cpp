#include "core/math/noise.h"

namespace plume {
namespace {

/// A hash of an integer grid point, from -1 to 1.
double corner_value(const glm::ivec3& corner, uint32_t seed) {
    const glm::uvec3 hashed = glm::uvec3(corner) * glm::uvec3(0x8da6b343, 0xd8163841, 0xcb1ab31f);
    uint32_t bits = hashed.x + hashed.y + hashed.z + seed * 0x9e3779b9;
    bits = (bits ^ bits >> 16) * 0x7feb352d;
    bits = (bits ^ bits >> 15) * 0x846ca68b;
    return (bits ^ bits >> 16) * 0x1p-31 - 1;
}

double value_noise(const Vec3& point, uint32_t seed) {
    const glm::ivec3 cell(glm::floor(point));
    const Vec3 weight = glm::smoothstep(0.0, 1.0, glm::fract(point));
    const auto along_x = [&](int y, int z) {
        return glm::mix(corner_value(cell + glm::ivec3(0, y, z), seed), corner_value(cell + glm::ivec3(1, y, z), seed),
                        weight.x);
    };
    return glm::mix(glm::mix(along_x(0, 0), along_x(1, 0), weight.y), glm::mix(along_x(0, 1), along_x(1, 1), weight.y),
                    weight.z);
}

}  // namespace

double fractal_noise(Vec3 point, int octaves, uint32_t seed) {
    double sum = 0;
    double total_amplitude = 0;
    double amplitude = 1;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += amplitude * value_noise(point, seed);
        total_amplitude += amplitude;
        amplitude *= 0.5;
        point = point * 2.03 + 17.3;  // so that the octaves' grids do not line up
    }
    return sum / total_amplitude;
}

}  // namespace plume
