#pragma once

/// Constants that both C++ and GLSL need are defined in C++, here or beside the code that they belong to, and reach
/// every shader as upper-case macros.

#include <string>

namespace plume {

/// An orthographic camera sees the sky in perspective, with this focal length in frame heights.
inline constexpr double ortho_sky_focal_length = 1.375;
/// Light samples for each sample of the world.
inline constexpr int sky_light_samples = 4;
inline constexpr int hearth_light_samples = 2;

/// One `#define` line for each shared constant.
std::string shader_constant_defines();

}  // namespace plume
