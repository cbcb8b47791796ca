#pragma once

/// Assimp skips what it does not understand, and believes a header. These look at a file before it does, and throw
/// InputError with the cause.

#include <string>
#include <string_view>

namespace plume {

/// Only the vertices and faces of an OBJ file, in the plainest form. Each has been checked.
std::string plain_obj(std::string_view text);

/// Checks that a PLY file holds all that its header promises.
void check_ply(std::string_view bytes);

}  // namespace plume
