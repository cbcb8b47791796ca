#pragma once

#include <array>
#include <memory>

#include "core/image/image.h"

namespace plume {

enum class WrapMode { repeat, clamp, mirror };

/// A texture in main memory, for shaders that run on the CPU. It is filtered linearly, and between mip levels.
struct HostTexture {
    enum class Texel { rgba8, srgb8, rgba16f, rgba32f };
    struct Level {
        Size size;
        std::shared_ptr<const void> texels;  ///< Top row first.
    };

    Texel texel = Texel::rgba32f;
    std::array<WrapMode, 2> wrap{WrapMode::clamp, WrapMode::clamp};
    std::vector<Level> levels;
};

}  // namespace plume
