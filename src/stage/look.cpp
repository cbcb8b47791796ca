#include "stage/look.h"

#include <fmt/core.h>

namespace plume {

Fields TextureFile::fields() {
    return {{"file", slot(file), "A PNG or JPEG, drawn upright by its Exif orientation and read as sRGB.",
             Presence::required},
            {"columns", slot(columns, {1, 64, ""}),
             "Cells across a sprite sheet. They play row by row over a particle's life."},
            {"rows", slot(rows, {1, 64, ""}), "Cells down a sprite sheet."},
            {"cycles", slot(cycles, {0, 1e4, ""}),
             "How often the sheet plays in a life. At 0 each particle keeps one cell, picked at random."}};
}

void TextureFile::check(Diagnostics& diagnostics) const {
    if (!file.image) return;
    const Size size = file.image->size;
    if (size.width % columns != 0) {
        diagnostics.error("columns",
                          fmt::format("{} does not divide the image's width of {} pixels", columns, size.width));
    }
    if (size.height % rows != 0) {
        diagnostics.error("rows", fmt::format("{} does not divide the image's height of {} pixels", rows, size.height));
    }
}

Fields ParticleMaterial::fields() {
    return {
        {"blend", slot(blend, blend_names), "`alpha` hides what is behind; `add` only adds light."},
        {"lit", slot(lit), "Whether the world's lights shade it. `color` is then the albedo."},
        {"shadows", slot(shadows), "Whether `lit` particles cast and receive shadows, as smoke does. Off is faster."},
        {"depth_fade", slot(depth_fade, extent_limits),
         "Soft particles: fades over this distance in front of geometry."},
        {"unit_temperature", slot(unit_temperature, {500, 40000, "K"}),
         "The `temperature` that has a luminance of 1."}};
}

Fields Sprite::fields() {
    constexpr Limits angular_speed_limits{-1e5, 1e5, "degrees/s"};
    return Fields{{"texture", either_slot(texture, built_in_texture_names), "A built-in name, or a file."}} +
           material.fields() +
           Fields{
               {"overlap", slot(overlap, {0, 1000, ""}),
                "Where `lit` smoke is sparse, widens and fades its particles until about this many overlap, which "
                "hides them."},
               {"angle", slot(angle, angle_limits), "Rotates the sprite anticlockwise."},
               {"spin", slot(spin, angular_speed_limits), "Adds this times the age to `angle`."},
               {"tumble", slot(tumble, angular_speed_limits),
                "Makes the sprite a card that rotates in 3D, about a random axis. At 0 it keeps a random orientation. "
                "On a collider it stops and lies flat."},
               {"stretch", slot(stretch, Limits{0.01, 1000, ""}),
                "Aligns the sprite's top with the velocity, and makes it this many times as long."}};
}

void Sprite::check(Diagnostics& diagnostics) const {
    if (overlap > 0 && !(material.has_shadows() && material.blend == BlendMode::alpha)) {
        diagnostics.error(
            "overlap", "needs `\"lit\": true`, `shadows` and the `alpha` blend, which are what give smoke a density");
    }
    if (tumble && stretch)
        diagnostics.error("stretch", "cannot go with `tumble`, which also orients the sprite; keep one");
}

Fields PointSprite::fields() {
    return Fields{{"pixels", slot(pixels, {0, 1e4, "pixels"}),
                   "The diameter, at the scene's own `output.size`. It scales with `--size`."}} +
           material.fields();
}

Fields Ribbon::fields() {
    return {{"taper", slot(taper, Limits{0, 1e3, ""}),
             "Multiplies `size`. In `taper`, `tint` and `fade`, `life` runs from the tail to the head. By default a "
             "line is even, a trail with a `length` narrows to its tail, and one without to its head."},
            {"tint", slot(tint), "Multiplies `color`."},
            {"fade", slot(fade, fraction_limits), "Multiplies `alpha`."},
            {"section", slot(section, section_names),
             "The cross-section, if `lit`: round like a stem, or flat like a translucent blade."},
            {"mottle", slot(mottle, fraction_limits), "Darkens it in random bands, as on bark."}};
}

Fields Line::fields() {
    return Fields{{"length", slot(length, {0, 1e4, "s"}),
                   "The tail lies this much time behind at the present velocity, or the age if that is less."}} +
           ribbon.fields() + material.fields();
}

Fields Trail::fields() {
    return Fields{{"length", slot(length, Limits{1e-3, 1e6, "s"}),
                   "How much of the past it shows. Left out, the whole path, which stays when the particle stops."},
                  {"segments", slot(segments, {1, 64, ""}),
                   "The number of straight segments. Each costs as much as a particle."}} +
           ribbon.fields() + material.fields();
}

Fields LightStreak::fields() {
    Fields rows{
        {"length", slot(length, {1e-3, 1e6, "s"}), "The exposure time: how much of the past it shows."},
        {"segments", slot(segments, {1, 64, ""}), "The number of straight segments. Each costs as much as a particle."},
        {"pixels", slot(pixels, {1.2, 100, "pixels"}),
         "The width that is drawn, at any resolution. Its light is that of a line `size` wide."},
        {"fade", slot(fade, fraction_limits),
         "Multiplies `alpha`; its `life` runs from the tail to the head. By default both ends fade out."}};
    for (const auto& row : material.fields()) {
        if (row.name == "depth_fade" || row.name == "unit_temperature") rows.push_back(row);
    }
    return rows;
}

Fields ParticleSolid::fields() {
    Fields rows{
        {"file", slot(file),
         "As for a `mesh` collider, or `builtin:` with `chunk`, `coin`, `cube` or `leaf`. Its colour is the "
         "particle's.",
         Presence::required},
        {"tumble", slot(tumble, Limits{-1e5, 1e5, "degrees/s"}),
         "Turns it about a random axis, from a random start. On a collider it stops and lies on its broadest side."},
        {"gloss", slot(gloss, fraction_limits), "From matte to polished."},
        {"metal", slot(metal), "Its colour tints what it reflects."},
        {"crease_angle", slot(crease_angle, {0, 90, "degrees"}), "Bends of less than this are shaded smooth."}};
    for (const Field& row : material.fields()) {
        if (row.name == "unit_temperature") rows.push_back(row);
    }
    return rows;
}

Fields Sway::fields() {
    return {{"flex", slot(flex, {0, 1e3, "s"}), "The metres that a point at `height` leans, for each m/s of `wind`."},
            {"height", slot(height, length_limits), "Above the root. The lean grows with the square of the height."},
            {"waves", slot(waves, {0, 10, ""}), "The amplitude of waves in the lean, as a fraction of it."},
            {"wavelength", slot(wavelength, length_limits), "The length of those waves, which travel downwind."},
            {"period", slot(period, {1e-2, 1e6, "s"}), "The period of those waves."},
            {"flutter", slot(flutter, {0, 10, ""}),
             "The amplitude of each particle's own trembling, as a fraction of the lean."}};
}

std::optional<TrailHistory> Look::history() const {
    if (const auto* streak = std::get_if<LightStreak>(&draw))
        return TrailHistory{static_cast<size_t>(streak->segments), streak->length, true};
    const auto* trail = std::get_if<Trail>(&draw);
    if (trail == nullptr) return std::nullopt;
    return TrailHistory{static_cast<size_t>(trail->segments), trail->length};
}

ParticleMaterial Look::material() const {
    return std::visit(
        [](const auto& style) {
            if constexpr (requires { style.material; }) return style.material;
            return ParticleMaterial{};
        },
        draw);
}

Fields Look::fields() {
    return {{"size", slot(size, extent_limits), "The diameter, or the width of a line, a trail or a streak."},
            {"color", slot(color), "Multiplies the texture."},
            {"alpha", slot(alpha, fraction_limits), "The opacity; for `add`, a multiplier of the light."},
            {"temperature", slot(temperature, Limits{0, 40000, "K"}),
             "Black-body emission, which also lights the scene. It multiplies `color`, or is added if the sprite is "
             "`lit`."},
            {"flame_color", slot(flame_color),
             "The hue of the light that `temperature` gives, such as blue or green. Left out, it is natural."},
            {"draw", slot(draw, Presence::optional), "What is drawn for a particle."},
            {"sway", slot(sway), "Bends plants in the scene's `wind`. It affects only drawing, and needs no `drag`."}};
}

}  // namespace plume
