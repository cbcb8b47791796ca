#include "scene/link_pictures.h"

#include <fmt/core.h>
#include <utf8proc.h>
#include "core/errors.h"
#include "core/recent_cache.h"
#include "media/import/font.h"
#include "scene/text.h"

namespace plume {
namespace {

/// The preview loads its scene again at each edit. An entry owns what its
/// key points to, so that no address is used twice.
std::shared_ptr<const ImageDistribution> distribution_of(const std::shared_ptr<const LinearImage>& image) {
    using Entry = std::pair<std::shared_ptr<const LinearImage>, std::shared_ptr<const ImageDistribution>>;
    static const RecentCache<Entry> recent(2);
    return recent
        .get(reinterpret_cast<intptr_t>(image.get()),
             [&] {
                 return Entry{image, std::make_shared<const ImageDistribution>(*image)};
             })
        ->second;
}

/// With tabs as spaces, and any line end as a line feed.
std::u32string code_points_of(const std::string& text) {
    std::u32string codes;
    for (size_t offset = 0; offset < text.size();) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t length =
            utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + offset,
                             static_cast<utf8proc_ssize_t>(text.size() - offset), &code);
        if (length <= 0 || code == 0) throw InputError("is not valid UTF-8 text");
        offset += static_cast<size_t>(length);
        if (code != '\r') codes += code == '\t' ? U' ' : static_cast<char32_t>(code);
    }
    return codes;
}

std::string utf8_of(char32_t code) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    return {bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data())};
}

struct ShapedText {
    std::shared_ptr<const Font> font;
    std::shared_ptr<const ImageDistribution> texels;
    double width_in_heights;
};

std::string key_of(const TextShape& shape) {
    return fmt::format("{} {} {}", static_cast<const void*>(shape.font ? shape.font->font.get() : nullptr),
                       static_cast<int>(shape.align), shape.text);
}

ShapedText shape_text(const TextShape& shape) {
    constexpr size_t max_characters = 2000;
    static const RecentCache<ShapedText> recent(4);
    const std::shared_ptr<const Font> font = shape.font ? shape.font->font : nullptr;
    return *recent.get(static_cast<int64_t>(std::hash<std::string>()(key_of(shape))), [&] {
        const std::u32string codes = code_points_of(shape.text);
        if (codes.size() > max_characters)
            throw InputError(fmt::format("has {} characters, and the limit is {}", codes.size(), max_characters));
        const TextImage drawn = rasterize_text(codes, font.get(), 0.5 * static_cast<double>(shape.align));
        if (drawn.missing != 0) {
            throw InputError(fmt::format("{} has no glyph for {} (U+{:04X}); give a `font` that has",
                                         shape.font ? shape.font->path : "the built-in font",
                                         in_quotes(utf8_of(drawn.missing)), static_cast<uint32_t>(drawn.missing)));
        }
        const auto texels =
            drawn.image.pixels.empty() ? nullptr : std::make_shared<const ImageDistribution>(drawn.image);
        if (!texels || texels->empty()) throw InputError("has no letters, so there is nowhere to be born");
        return ShapedText{font, texels, drawn.image.size.width / drawn.capital_height};
    });
}

}  // namespace

const PictureLinker::Picture& PictureLinker::find_or_make(const std::string& key,
                                                          const std::function<Picture()>& make) {
    constexpr size_t max_pixels = 200'000'000;
    if (const auto found = pictures_.find(key); found != pictures_.end()) return found->second;
    if (pixel_count_ > max_pixels)
        throw InputError(fmt::format(
            "is one too many; the texts and image shapes before it have over {} million pixels, which is the limit",
            max_pixels / 1'000'000));
    const Picture& picture = pictures_.emplace(key, make()).first->second;
    pixel_count_ += picture.texels->size().area();
    return picture;
}

void PictureLinker::link(Shape& shape, const std::string& path, Diagnostics& diagnostics) {
    auto* image = std::get_if<ImageShape>(&shape);
    auto* text = std::get_if<TextShape>(&shape);
    try {
        if (image != nullptr && image->file.image) {
            const std::string key = fmt::format("{}", static_cast<const void*>(image->file.image.get()));
            image->texels = find_or_make(key, [&] { return Picture{distribution_of(image->file.image)}; }).texels;
            if (image->texels->empty())
                throw InputError(
                    fmt::format("{} is wholly transparent, so there is nowhere to be born", image->file.path));
        } else if (text != nullptr && (!text->font || text->font->font)) {
            const Picture& picture = find_or_make(key_of(*text), [&] {
                const ShapedText shaped = shape_text(*text);
                return Picture{shaped.texels, shaped.width_in_heights};
            });
            text->texels = picture.texels;
            text->width_in_heights = picture.width_in_heights;
        }
    } catch (const InputError& error) {
        diagnostics.error(path + (image != nullptr ? ".file" : ".text"), error.what());
    }
}

}  // namespace plume
