#pragma once

#include <string>

namespace plume {

struct Scene;

/// The scene as the text that a frame's digest hashes. It is the same in every release, so that frames on disk can be
/// resumed. The fields of the first release are written as it wrote them; first_release_fields.txt lists them for each
/// kind of object, and is never edited. Later fields follow by name, and only where they differ from their defaults.
std::string digest_text(Scene scene);

}  // namespace plume
