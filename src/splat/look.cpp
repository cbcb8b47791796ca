#include "splat/look.h"

#include <fmt/core.h>

namespace plume {

Fields TextureFile::fields() {
    return {{"file", slot(file), "A PNG or JPEG, drawn upright and read as sRGB.", Need::required},
            {"columns", slot(columns, {1, 64, ""}), "Cells across a sprite sheet. They play row by row over a life."},
            {"rows", slot(rows, {1, 64, ""}), "Cells down a sprite sheet."},
            {"cycles", slot(cycles, {0, 1e4, ""}),
             "How often the sheet plays in a life. At 0 each particle keeps one cell, picked at random."}};
}

void TextureFile::check(Findings& findings) const {
    if (!file.image) return;
    const Size size = file.image->size;
    if (size.width % columns != 0) {
        findings.error("columns",
                       fmt::format("{} does not divide the picture's width of {} pixels", columns, size.width));
    }
    if (size.height % rows != 0) {
        findings.error("rows", fmt::format("{} does not divide the picture's height of {} pixels", rows, size.height));
    }
}

Fields Sprite::fields() {
    return {
        {"texture", either_slot(texture, built_in_texture_names), "A built-in name, or a file."},
        {"blend", slot(blend, blend_names), "`alpha` hides what is behind; `add` only gives light."},
        {"lit", slot(lit), "Takes the world's lights and casts shadows, as smoke does. `color` is then the albedo."},
        {"overlap", slot(overlap, {0, 1000, ""}),
         "Where `lit` smoke is sparse, widens and fades its particles until about this many overlap, which hides "
         "them."},
        {"angle", slot(angle, angle_limits), "Turns the picture anticlockwise."},
        {"stretch", slot(stretch, Limits{0.01, 1000, ""}),
         "Points the picture's top along the velocity, and makes it this many times as long."},
        {"depth_fade", slot(depth_fade, extent_limits), "Fades over this distance in front of geometry."},
        {"unit_temperature", slot(unit_temperature, {500, 40000, "K"}),
         "The `temperature` that has a luminance of 1."}};
}

void Sprite::check(Findings& findings) const {
    if (overlap > 0 && !(lit && blend == Blend::alpha)) {
        findings.error("overlap", "needs `\"lit\": true` and the `alpha` blend, which are what give smoke a density");
    }
}

Fields Look::fields() {
    return {{"size", slot(size, extent_limits), "The diameter."},
            {"color", slot(color), "Multiplies the texture."},
            {"alpha", slot(alpha, share_limits), "The opacity; for `add`, a multiplier of the light."},
            {"temperature", slot(temperature, Limits{0, 40000, "K"}),
             "A black body's glow, which also lights the scene. It multiplies `color`, or is added if the sprite is "
             "`lit`."},
            {"draw", slot(draw, Need::optional), "What is drawn for a particle."}};
}

}  // namespace plume
