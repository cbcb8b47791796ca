#include "media/import/font.h"

#include <fmt/core.h>
#include <freetype/freetype.h>
#include <freetype/tttables.h>
#include <ft2build.h>
#include <raqm.h>
#include <algorithm>
#include <climits>
#include <cmath>
#include <memory>
#include <span>
#include "core/embedded.h"
#include "core/errors.h"
#include "core/files.h"
#include "core/image/image_distribution.h"
#include "core/math/vectors.h"

namespace plume {

std::span<const EmbeddedFile> embedded_font();

namespace {

void check_freetype(FT_Error error) {
    if (error != 0) throw InputError("it is not a whole TrueType or OpenType font");
}

[[noreturn]] void fail_text_size() {
    throw InputError("is too large to draw, since the font's glyphs reach far beyond its em; use another `font`");
}

/// In pixels, with Y down.
struct TextLayout {
    struct Glyph {
        unsigned index;
        glm::ivec2 origin;
    };
    std::vector<Glyph> glyphs;  ///< Only those that have ink.
    glm::ivec2 low{INT_MAX};
    glm::ivec2 high{INT_MIN};
    char32_t missing = 0;
};

/// FreeType's objects cannot be shared between threads, so each use has its own.
class Typesetter {
public:
    explicit Typesetter(std::string_view bytes) {
        FT_Library library = nullptr;
        check_freetype(FT_Init_FreeType(&library));
        library_.reset(library);
        check_freetype(
            FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(bytes.data()), std::ssize(bytes), 0, &face_));
        if (!FT_IS_SCALABLE(face_)) throw InputError("it has only bitmaps; use a font with outlines");
    }

    TextLayout lay_out(std::u32string_view text, double em, double alignment) {
        check_freetype(FT_Set_Char_Size(face_, 0, std::lround(64 * em), 72, 72));
        TextLayout layout;
        double baseline = 0;
        for (size_t start = 0; start <= text.size();
             baseline += static_cast<double>(face_->size->metrics.height) / 64) {
            const size_t end = std::min(text.find(U'\n', start), text.size());
            if (end > start) add_line(text.substr(start, end - start), baseline, alignment, layout);
            start = end + 1;
        }
        return layout;
    }

    LinearImage draw(const TextLayout& layout) {
        const glm::ivec2 size = layout.high - layout.low;
        LinearImage image{{size.x, size.y}, {}};
        image.pixels.resize(image.size.area(), glm::vec4(0));
        for (const TextLayout::Glyph& glyph : layout.glyphs) {
            check_freetype(FT_Load_Glyph(face_, glyph.index, load_flags | FT_LOAD_RENDER));
            const FT_Bitmap& bitmap = face_->glyph->bitmap;
            const glm::ivec2 corner = bitmap_corner(glyph.origin) - layout.low;
            const glm::ivec2 end = glm::min(corner + glm::ivec2(bitmap.width, bitmap.rows), size);
            for (ptrdiff_t y = std::max(corner.y, 0); y < end.y; ++y) {
                for (ptrdiff_t x = std::max(corner.x, 0); x < end.x; ++x) {
                    const float coverage =
                        static_cast<float>(bitmap.buffer[(y - corner.y) * bitmap.pitch + x - corner.x]) / 255;
                    glm::vec4& pixel = image.pixels[y * size.x + x];
                    pixel = glm::vec4(std::min(pixel.a + coverage, 1.F));
                }
            }
        }
        return image;
    }

    /// That of H, or what the font declares, or else a typical one.
    double capital_height() {
        if (FT_Get_Char_Index(face_, 'H') != 0 && FT_Load_Char(face_, 'H', load_flags) == 0 &&
            face_->glyph->metrics.horiBearingY > 0)
            return static_cast<double>(face_->glyph->metrics.horiBearingY) / 64;
        const auto* table = static_cast<const TT_OS2*>(FT_Get_Sfnt_Table(face_, FT_SFNT_OS2));
        const double units = table != nullptr && table->sCapHeight > 0 ? table->sCapHeight : 0.7 * face_->units_per_EM;
        return units * static_cast<double>(face_->size->metrics.y_scale) / (64 * 65536);
    }

private:
    static constexpr double max_position = 1e8;  ///< In pixels, so that no difference overflows an int.
    static constexpr int load_flags = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP;

    glm::ivec2 bitmap_corner(const glm::ivec2& origin) const {
        return origin + glm::ivec2(face_->glyph->bitmap_left, -face_->glyph->bitmap_top);
    }

    void add_line(std::u32string_view line, double baseline, double alignment, TextLayout& layout) {
        const std::unique_ptr<raqm_t, void (*)(raqm_t*)> shaper(raqm_create(), raqm_destroy);
        const std::vector<uint32_t> characters(line.begin(), line.end());
        const bool is_shaped = raqm_set_text(shaper.get(), characters.data(), characters.size()) &&
                               raqm_set_freetype_face(shaper.get(), face_) &&
                               raqm_set_language(shaper.get(), "und", 0, characters.size()) &&  // not the locale's
                               raqm_set_freetype_load_flags(shaper.get(), load_flags) && raqm_layout(shaper.get());
        if (!is_shaped) throw InputError("cannot be shaped in this font");
        size_t count = 0;
        const raqm_glyph_t* first = raqm_get_glyphs(shaper.get(), &count);
        const std::span glyphs(first, count);

        double pen = 0;  // in 64ths of a pixel
        for (const raqm_glyph_t& glyph : glyphs) pen -= alignment * glyph.x_advance;
        for (const raqm_glyph_t& glyph : glyphs) {
            if (glyph.index == 0 && layout.missing == 0) {
                const std::u32string_view rest = line.substr(glyph.cluster);
                const auto* const lacking =
                    std::ranges::find_if(rest, [this](char32_t code) { return FT_Get_Char_Index(face_, code) == 0; });
                layout.missing = lacking != rest.end() ? *lacking : rest.front();
            }
            const Vec2 position = glm::round(Vec2(pen + glyph.x_offset, 64 * baseline - glyph.y_offset) / 64.0);
            if (std::max(std::abs(position.x), std::abs(position.y)) > max_position) fail_text_size();
            const glm::ivec2 origin(position);
            pen += glyph.x_advance;
            check_freetype(FT_Load_Glyph(face_, glyph.index, load_flags));
            if (face_->glyph->outline.n_points == 0) continue;
            layout.glyphs.push_back({glyph.index, origin});
            layout.low = glm::min(layout.low, bitmap_corner(origin));
            layout.high = glm::max(
                layout.high, bitmap_corner(origin) + glm::ivec2(face_->glyph->bitmap.width, face_->glyph->bitmap.rows));
        }
    }

    std::unique_ptr<FT_LibraryRec_, FT_Error (*)(FT_Library)> library_{nullptr, FT_Done_FreeType};
    FT_Face face_ = nullptr;  ///< Freed with the library.
};

}  // namespace

Font load_font(const std::filesystem::path& path) {
    constexpr size_t max_font_mebibytes = 128;
    try {
        Font font{read_file(path, max_font_mebibytes)};
        const Typesetter check(font.bytes);
        return font;
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
    }
}

TextImage rasterize_text(std::u32string_view text, const Font* font, double alignment) {
    constexpr double trial_em = 256;
    constexpr double max_em = 1024;
    constexpr double max_side = 16000;
    Typesetter typesetter(font != nullptr ? font->bytes : embedded_font().front().contents);
    const TextLayout trial = typesetter.lay_out(text, trial_em, alignment);
    if (trial.missing != 0 || trial.glyphs.empty()) return {.missing = trial.missing};

    const Vec2 extent(trial.high - trial.low + 4);
    const double room = std::min(std::sqrt(0.9 * ImageDistribution::max_texels / (extent.x * extent.y)),
                                 max_side / std::max(extent.x, extent.y));
    const TextLayout layout = typesetter.lay_out(text, std::min(trial_em * room, max_em), alignment);
    // FreeType draws nothing smaller than a pixel to the em, so the text may not have shrunk enough.
    const Vec2 size = Vec2(layout.high) - Vec2(layout.low);
    if (size.x * size.y > 2.0 * ImageDistribution::max_texels || std::max(size.x, size.y) > 2 * max_side)
        fail_text_size();
    return {typesetter.draw(layout), typesetter.capital_height()};
}

}  // namespace plume
