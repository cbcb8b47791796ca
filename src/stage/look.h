/// How an emitter's particles are drawn. Start at `Look`, at the end of the file.

#pragma once

#include "core/fields/fields.h"
#include "sim/particles/trail_history.h"

namespace plume {

enum class BuiltInTexture { soft, disc, square, puff, flame, flake, leaf };
inline constexpr std::array<std::string_view, 7> built_in_texture_names{"soft",  "disc",  "square", "puff",
                                                                        "flame", "flake", "leaf"};

/// A sprite's image, or a sprite sheet of `columns` × `rows` cells.
struct TextureFile {
    ImageFile file;
    int64_t columns = 1;
    int64_t rows = 1;
    double cycles = 1;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

enum class BlendMode { alpha, add };
inline constexpr std::array<std::string_view, 2> blend_names{"alpha", "add"};

/// Blending and lighting options that all draw styles share.
struct ParticleMaterial {
    BlendMode blend = BlendMode::alpha;
    bool lit = false;
    bool shadows = true;
    double depth_fade = 0;
    double unit_temperature = 1500;

    Fields fields();
    bool has_shadows() const { return lit && shadows; }
};

/// A billboard, or with `tumble` a card that rotates in 3D.
struct Sprite {
    static constexpr std::string_view type = "sprite";
    static constexpr std::string_view about = "An image that faces the camera or tumbles, `size` across.";
    std::variant<BuiltInTexture, TextureFile> texture;
    ParticleMaterial material;
    double overlap = 0;
    NumberValue angle = 0;
    NumberValue spin = 0;
    std::optional<NumberValue> tumble;
    std::optional<NumberValue> stretch;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

struct PointSprite {
    static constexpr std::string_view type = "point";
    static constexpr std::string_view about = "A round dot of one size on the screen, however far away it is.";
    NumberValue pixels = 2;
    ParticleMaterial material;

    Fields fields();
};

enum class CrossSection { round, flat };
inline constexpr std::array<std::string_view, 2> section_names{"round", "flat"};

/// The settings that lines and trails share: how they vary from tail to head, and how they are shaded.
struct Ribbon {
    std::optional<NumberValue> taper;
    ColorValue tint;
    NumberValue fade = 1;
    CrossSection section = CrossSection::round;
    double mottle = 0;

    Fields fields();
};

struct Line {
    static constexpr std::string_view type = "line";
    static constexpr std::string_view about = "A straight streak, `size` wide, that ends at the particle.";
    NumberValue length = 0.05;
    Ribbon ribbon;
    ParticleMaterial material;

    Fields fields();
};

struct Trail {
    static constexpr std::string_view type = "trail";
    static constexpr std::string_view about = "A ribbon along the particle's past, up to `size` wide.";
    std::optional<double> length;
    int64_t segments = 8;
    Ribbon ribbon;
    ParticleMaterial material;

    Fields fields();
};

/// Always additive and unlit.
struct LightStreak {
    static constexpr std::string_view type = "streak";
    static constexpr std::string_view about =
        "A hairline of added light along the particle's path, as a spark leaves in a photograph.";
    double length = 0.1;
    int64_t segments = 16;
    double pixels = 1.2;
    std::optional<NumberValue> fade;
    ParticleMaterial material{.blend = BlendMode::add};

    Fields fields();
};

/// A solid. It is not a splat: it joins the world's G-buffer (raster/mesh/).
struct ParticleSolid {
    static constexpr std::string_view type = "mesh";
    static constexpr std::string_view about =
        "A lit solid that casts a shadow. The longest side of its bounds is `size`, and `alpha` shrinks it.";

    MeshFile file;
    std::optional<NumberValue> tumble;
    double gloss = 0;
    bool metal = false;
    double crease_angle = 40;
    ParticleMaterial material{.lit = true, .shadows = false};

    Fields fields();
};

struct Invisible {
    static constexpr std::string_view type = "none";
    static constexpr std::string_view about = "Simulated but not drawn.";
    Fields fields() { return {}; }
};

/// Wind bending for plants, applied when drawing. A point pivots about the birth height of its root ancestor. Emitters
/// with equal settings and no `flutter` bend together, so that twigs stay on their branches.
struct Sway {
    double flex = 0.1;
    double height = 1;
    double waves = 0.7;
    double wavelength = 4;
    double period = 3;
    double flutter = 0;

    Fields fields();
};

/// How an emitter's particles appear.
struct Look {
    NumberValue size = 0.1;
    ColorValue color;
    NumberValue alpha = 1;
    std::optional<NumberValue> temperature;
    std::optional<Color> flame_color;
    std::variant<Sprite, PointSprite, Line, Trail, LightStreak, Invisible, ParticleSolid> draw;
    std::optional<Sway> sway;

    Fields fields();
    ParticleMaterial material() const;
    /// The past positions that the simulation must record. Empty unless the style is a trail or a streak.
    std::optional<TrailHistory> history() const;
    /// Null for any other style.
    const ParticleSolid* mesh() const { return std::get_if<ParticleSolid>(&draw); }
    /// Whether it tumbles in 3D.
    bool is_card() const {
        return (std::holds_alternative<Sprite>(draw) && std::get<Sprite>(draw).tumble) ||
               (mesh() != nullptr && mesh()->tumble);
    }
};

}  // namespace plume
