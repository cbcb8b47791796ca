#include "scene/link_pictures.h"

#include <fmt/core.h>
#include <utf8proc.h>
#include "core/errors.h"
#include "core/recent_cache.h"
#include "media/import/font.h"
#include "scene/text.h"

namespace plume {
namespace {

/// Several emitters mostly share a picture, and the preview loads its scene again at each edit. An entry owns what its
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

ShapedText shape_text(const TextShape& shape) {
    constexpr size_t max_characters = 2000;
    static const RecentCache<ShapedText> recent(4);
    const std::shared_ptr<const Font> font = shape.font ? shape.font->font : nullptr;
    const size_t key = std::hash<std::string>()(
        fmt::format("{} {} {}", static_cast<const void*>(font.get()), static_cast<int>(shape.align), shape.text));
    return *recent.get(static_cast<int64_t>(key), [&] {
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

void link_picture(Shape& shape, const std::string& path, Diagnostics& diagnostics) {
    if (auto* image = std::get_if<ImageShape>(&shape); image != nullptr && image->file.image) {
        image->texels = distribution_of(image->file.image);
        if (image->texels->empty())
            diagnostics.error(path + ".file", fmt::format("{} is wholly transparent, so there is nowhere to be born",
                                                          image->file.path));
    }
    auto* text = std::get_if<TextShape>(&shape);
    if (text == nullptr || (text->font && !text->font->font)) return;
    try {
        const ShapedText shaped = shape_text(*text);
        text->texels = shaped.texels;
        text->width_in_heights = shaped.width_in_heights;
    } catch (const InputError& error) {
        diagnostics.error(path + ".text", error.what());
    }
}

}  // namespace plume
