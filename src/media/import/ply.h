#pragma once

#include <string_view>

namespace plume {

/// Checks that a PLY file holds all that its header promises, which Assimp does not. Throws InputError with the cause.
void check_ply(std::string_view bytes);

}  // namespace plume
