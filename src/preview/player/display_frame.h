#pragma once

#include <memory>
#include <optional>

#include "core/image/image.h"
#include "gl/texture.h"

namespace plume::preview {

/// A drawn frame on its way to the window: its pixels, or a texture of a context that the window shares.
struct DisplayFrame {
    Image image;  ///< Has only a size if there is a texture.
    std::optional<gl::Texture> texture;

    size_t bytes() const { return 4 * image.size.area(); }
};

using DisplayFramePointer = std::shared_ptr<const DisplayFrame>;

}  // namespace plume::preview
