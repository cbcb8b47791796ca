#pragma once

#include <filesystem>
#include <string>
#include "core/image/image.h"

namespace plume {

/// A TrueType or OpenType file that is known to have outlines.
struct Font {
    std::string bytes;
};

/// Throws InputError with the path and the cause.
Font load_font(const std::filesystem::path& path);

struct TextImage {
    LinearImage image;          ///< White, and cropped to the ink. Empty if there is none.
    double capital_height = 0;  ///< In pixels.
    char32_t missing = 0;       ///< The first character that the font lacks, if any. There is then no image.
};

/// Shapes each line with libraqm (HarfBuzz, and the Unicode bidirectional algorithm) and draws it with FreeType.
/// `alignment` runs from 0 for left to 1 for right. A null `font` is the built-in one. Throws InputError.
TextImage rasterize_text(std::u32string_view text, const Font* font, double alignment);

}  // namespace plume
