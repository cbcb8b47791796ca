#include "splat/atlas.h"

#include <algorithm>
#include <numbers>

#include "core/errors.h"
#include "core/halve.h"
#include "splat/built_in_textures.h"

namespace plume {
namespace {

std::vector<LinearImage> cut_into_cells(const TextureFile& file) {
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

uint32_t quantize(float share, float full) {
    return static_cast<uint32_t>(std::lround(std::clamp(share, 0.F, 1.F) * full));
}

}  // namespace

uint32_t Atlas::append(const LinearImage& image, Footprint footprint) {
    const size_t handle = (words_.size() + alignment - 1) / alignment;
    if (handle >= 1 << 24)
        throw InputError("the sprites' textures take more than 1 GiB together; use smaller images");
    words_.resize(handle * alignment);
    const int width = image.size.width;
    const int height = image.size.height;
    words_.insert(words_.end(), {static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
    const auto at = [&](int x, int y) {
        return image.pixels[static_cast<size_t>(std::min(y, height - 1)) * width + std::min(x, width - 1)];
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (footprint == Footprint::mask) {
                words_.push_back(quantize(at(x, y).a, 255) | quantize(at(x + 1, y).a, 255) << 8 |
                                 quantize(at(x, y + 1).a, 255) << 16 | quantize(at(x + 1, y + 1).a, 255) << 24);
            } else {
                words_.push_back(quantize(at(x, y).r, 65535) | quantize(at(x, y).g, 65535) << 16);
                words_.push_back(quantize(at(x, y).b, 65535) | quantize(at(x, y).a, 65535) << 16);
            }
        }
    }
    return static_cast<uint32_t>(handle);
}

/// Appends a full mip chain for each cell. An image with no colour is stored as an alpha mask.
Texture Atlas::pack(const std::vector<LinearImage>& cells) {
    const Size size = cells.front().size;
    Texture texture{
        .footprint = std::all_of(cells.begin(), cells.end(), is_white) ? Footprint::mask : Footprint::picture,
        .fill = 0,
        .proportions = glm::vec2(size.width, size.height) / static_cast<float>(std::max(size.width, size.height)),
        .size = size};
    for (LinearImage level : cells) {
        texture.images.push_back(append(level, texture.footprint));
        while (level.size.area() > 1) {
            level = halved(level);
            texture.images.push_back(append(level, texture.footprint));
        }
        texture.fill += level.pixels[0].a / static_cast<float>(cells.size());  // the 1 × 1 level is the mean
    }
    texture.levels = texture.images.size() / cells.size();
    return texture;
}

const Texture& Atlas::add(const std::variant<BuiltInTexture, TextureFile>& source) {
    if (const auto* file = std::get_if<TextureFile>(&source)) {
        const auto [entry, is_new] = files_.try_emplace({file->file.image, file->columns, file->rows});
        if (is_new) entry->second = pack(cut_into_cells(*file));
        return entry->second;
    }
    const auto name = std::get<BuiltInTexture>(source);
    if (const auto known = built_in_.find(name); known != built_in_.end()) return known->second;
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
