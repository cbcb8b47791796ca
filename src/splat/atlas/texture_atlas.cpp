#include "splat/atlas/texture_atlas.h"

#include <algorithm>
#include <numbers>

#include "core/errors.h"
#include "core/image/downsample.h"
#include "splat/atlas/built_in_textures.h"

namespace plume {
namespace {

std::vector<LinearImage> split_sprite_sheet(const TextureFile& file) {
    const LinearImage& sheet = *file.file.image;
    const Size size{sheet.size.width / static_cast<int>(file.columns), sheet.size.height / static_cast<int>(file.rows)};
    std::vector<LinearImage> cells;
    for (int64_t index = 0; index < file.columns * file.rows; ++index) {
        LinearImage& cell = cells.emplace_back(LinearImage{size, {}});
        for (int y = 0; y < size.height; ++y) {
            const int64_t row = index / file.columns * size.height + y;
            const auto first = sheet.pixels.begin() + row * sheet.size.width + index % file.columns * size.width;
            cell.pixels.insert(cell.pixels.end(), first, first + size.width);
        }
    }
    return cells;
}

bool is_white(const LinearImage& image) {
    return std::all_of(image.pixels.begin(), image.pixels.end(),
                       [](const glm::vec4& texel) { return texel == glm::vec4(texel.a); });
}

uint32_t quantize(float fraction, float max_value) {
    return static_cast<uint32_t>(std::lround(std::clamp(fraction, 0.F, 1.F) * max_value));
}

}  // namespace

uint32_t TextureAtlas::append_image(const LinearImage& image, Footprint footprint) {
    const size_t handle = (words_.size() + alignment - 1) / alignment;
    if (handle >= 1 << 24) throw InputError("the sprites' textures take more than 1 GiB together; use smaller images");
    words_.resize(handle * alignment);
    const int width = image.size.width;
    const int height = image.size.height;
    words_.insert(words_.end(), {static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
    const auto texel_at = [&](int x, int y) {
        return image.pixels[static_cast<size_t>(std::min(y, height - 1)) * width + std::min(x, width - 1)];
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (footprint == Footprint::mask) {
                words_.push_back(quantize(texel_at(x, y).a, 255) | quantize(texel_at(x + 1, y).a, 255) << 8 |
                                 quantize(texel_at(x, y + 1).a, 255) << 16 |
                                 quantize(texel_at(x + 1, y + 1).a, 255) << 24);
            } else {
                words_.push_back(quantize(texel_at(x, y).r, 65535) | quantize(texel_at(x, y).g, 65535) << 16);
                words_.push_back(quantize(texel_at(x, y).b, 65535) | quantize(texel_at(x, y).a, 65535) << 16);
            }
        }
    }
    return static_cast<uint32_t>(handle);
}

/// Appends a full mip chain for each cell. An image with no colour is stored as an alpha mask.
SpriteTexture TextureAtlas::pack(const std::vector<LinearImage>& cells) {
    const Size size = cells.front().size;
    SpriteTexture texture{
        .footprint = std::all_of(cells.begin(), cells.end(), is_white) ? Footprint::mask : Footprint::image,
        .mean_alpha = 0,
        .aspect_scale = glm::vec2(size.width, size.height) / static_cast<float>(std::max(size.width, size.height)),
        .size = size};
    for (LinearImage level : cells) {
        texture.images.push_back(append_image(level, texture.footprint));
        while (level.size.area() > 1) {
            level = downsample_2x(level);
            texture.images.push_back(append_image(level, texture.footprint));
        }
        texture.mean_alpha += level.pixels[0].a / static_cast<float>(cells.size());  // the 1 × 1 level is the mean
        texture.mean_color += glm::vec3(level.pixels[0]) / static_cast<float>(cells.size());
    }
    texture.levels = texture.images.size() / cells.size();
    return texture;
}

const SpriteTexture& TextureAtlas::add(const std::variant<BuiltInTexture, TextureFile>& source) {
    if (const auto* file = std::get_if<TextureFile>(&source)) {
        const auto [entry, is_new] = files_.try_emplace({file->file.image, file->columns, file->rows});
        if (is_new) entry->second = pack(split_sprite_sheet(*file));
        return entry->second;
    }
    const auto name = std::get<BuiltInTexture>(source);
    if (const auto cached = built_in_.find(name); cached != built_in_.end()) return cached->second;
    // Analytic footprints need no texels. The numbers are their mean alphas.
    constexpr float pi = std::numbers::pi_v<float>;
    switch (name) {
        case BuiltInTexture::soft:
            return built_in_[name] = {Footprint::soft, pi / 12};
        case BuiltInTexture::disc:
            return built_in_[name] = {Footprint::disc, pi / 4};
        case BuiltInTexture::square:
            return built_in_[name] = {Footprint::square, 1};
        default:
            return built_in_[name] = pack(generate_variants(name));
    }
}

}  // namespace plume
