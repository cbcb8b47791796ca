#pragma once

/// Constants that both C++ and GLSL need are defined in C++, here or beside the code that they belong to, and reach
/// every shader as upper-case macros.

#include <glm/vec2.hpp>
#include <string>

namespace plume {

/// An orthographic camera sees the sky in perspective, with this focal length in frame heights.
inline constexpr double ortho_sky_focal_length = 1.375;
/// Samples of the world in each pixel. Each has its own position there, and its own points on the lights.
inline constexpr int world_samples = 8;
/// From the pixel's top left corner. The samples lie on a rank-1 lattice, so no two share a row or a column.
inline glm::vec2 world_sample_offset(int sample) {
    return (glm::vec2(sample * 3 % world_samples, sample) + 0.5F) / float{world_samples};
}

/// Light samples for each sample of the world.
inline constexpr int sky_light_samples = 4;
inline constexpr int hearth_light_samples = 2;

/// A compute shader's work group is this many threads, or a square of pixels with as many.
inline constexpr int group_size = 256;
inline constexpr int screen_group_side = 16;
/// The keys that one group takes in each pass of the sort.
inline constexpr int sort_block_size = 16 * group_size;

inline size_t groups_for(size_t items, size_t per_group) {
    return (items + per_group - 1) / per_group;
}

/// One `#define` line for each shared constant.
std::string shader_constant_defines();

}  // namespace plume
