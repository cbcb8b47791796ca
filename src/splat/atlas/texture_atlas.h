#pragma once

#include <map>
#include <span>
#include <tuple>

#include "splat/splat.h"
#include "stage/look.h"

namespace plume {

/// A sprite's shape: an analytic footprint, or mipmapped images in the atlas.
struct SpriteTexture {
    Footprint footprint = Footprint::soft;
    /// Averaged over the sprite's quad.
    float mean_alpha = 1;
    /// Width and height as fractions of the sprite's `size`.
    glm::vec2 aspect_scale{1};

    Size size;  ///< In texels, of one cell's finest mip level.
    size_t levels = 0;
    /// Atlas handles of each cell's mip levels, finest first. A cell is a random variant, or a frame of a sprite sheet.
    std::vector<uint32_t> images;
    glm::vec3 mean_color{0};  ///< Of the images, premultiplied.

    size_t cells() const { return images.size() / levels; }
};

/// The texels of all sprite textures in one array of 32-bit words, which both rasterizers read and filter identically.
///
/// An image starts at word `handle × alignment` with its width and height. Its texels follow row by row:
/// - `Footprint::mask`: one word with four 8-bit alphas, the texel's own and those of its right, lower and lower right
///   neighbours, so that one gather fetches all four bilinear taps;
/// - `Footprint::image`: two words, with 16 bits each of red and green, then blue and alpha.
class TextureAtlas {
public:
    static constexpr size_t alignment = 16;
    static constexpr size_t header_words = 2;

    /// Adds the texture unless it is already present. The result lives as long as the atlas.
    const SpriteTexture& add(const std::variant<BuiltInTexture, TextureFile>& source);

    std::span<const uint32_t> words() const { return words_; }

private:
    SpriteTexture pack(const std::vector<LinearImage>& cells);
    uint32_t append_image(const LinearImage& image, Footprint footprint);

    std::vector<uint32_t> words_;
    std::map<BuiltInTexture, SpriteTexture> built_in_;
    std::map<std::tuple<std::shared_ptr<const LinearImage>, int64_t, int64_t>, SpriteTexture> files_;
};

}  // namespace plume
