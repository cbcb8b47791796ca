#pragma once

#include <map>
#include <span>
#include <tuple>

#include "splat/look.h"
#include "splat/splat.h"

namespace plume {

/// What a sprite is drawn with.
struct Texture {
    Footprint footprint = Footprint::soft;
    /// The mean alpha over its square.
    float fill = 1;
    /// Width and height as shares of the sprite's `size`.
    glm::vec2 proportions{1};

    Size size;  ///< Of one cell's finest level.
    size_t levels = 0;
    /// Handles of each cell's levels, finest first. A cell is a variant, or a frame of a sheet.
    std::vector<uint32_t> images;

    size_t cells() const { return images.size() / levels; }
};

/// The texels of all textures in one array of words, which both splatters read and filter alike.
/// An image starts at the word `handle × alignment` with its width and height. Then, row by row, a `mask` has one word
/// for each texel, with its alpha and those of its right, lower and lower right neighbours, so that one gather
/// fetches all four taps; a `picture` has two, with 16 bits each of red and green, then blue and alpha.
class Atlas {
public:
    static constexpr size_t alignment = 16;
    static constexpr size_t header_words = 2;

    /// The result lives as long as the atlas.
    const Texture& add(const std::variant<BuiltInTexture, TextureFile>& source);

    std::span<const uint32_t> words() const { return words_; }

private:
    Texture pack(const std::vector<LinearImage>& cells);
    uint32_t append(const LinearImage& image, Footprint footprint);

    std::vector<uint32_t> words_;
    std::map<BuiltInTexture, Texture> built_in_;
    std::map<std::tuple<std::shared_ptr<const LinearImage>, int64_t, int64_t>, Texture> files_;
};

}  // namespace plume
