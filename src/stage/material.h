#pragma once

#include "core/fields/fields.h"

namespace plume {

struct SolidMaterial {
    static constexpr std::string_view type = "solid";
    static constexpr std::string_view about = "An opaque, non-metallic surface, from matte chalk to glossy plastic.";
    Color color{Vec3(0.4)};
    double gloss = 0;
    double mottle = 0;
    double mottle_size = 0.2;
    double grain = 1;
    Color glow{Vec3(0.0)};

    Fields fields();
    bool operator==(const SolidMaterial&) const = default;
};

struct GlassMaterial {
    static constexpr std::string_view type = "glass";
    static constexpr std::string_view about =
        "Clear, with reflections. Particles are seen through it, and it casts no shadow.";
    Color color{Vec3(0.8, 0.92, 1)};
    double opacity = 0.04;

    Fields fields();
};

using Material = std::variant<SolidMaterial, GlassMaterial>;

}  // namespace plume
