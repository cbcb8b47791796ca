#include "render/shader_constants.h"

#include <fmt/format.h>

#include "raster/tile.h"
#include "render/world/gbuffer.h"
#include "splat/atlas/texture_atlas.h"
#include "splat/light/dynamic_lighting.h"
#include "splat/light/sweep.h"
#include "stage/lights.h"

namespace plume {
namespace {

template <class Value>
std::string define_line(std::string_view name, Value value) {
    if constexpr (std::is_enum_v<Value>) {
        return fmt::format("#define {} {}u\n", name, static_cast<unsigned>(value));
    } else if constexpr (std::is_floating_point_v<Value>) {
        return fmt::format("#define {} {:.8e}\n", name, value);  // nine digits identify a float
    } else {
        return fmt::format("#define {} {}\n", name, value);
    }
}

}  // namespace

std::string shader_constant_defines() {
    std::string text;
    text += define_line("FOOTPRINT_SOFT", Footprint::soft);
    text += define_line("FOOTPRINT_DISC", Footprint::disc);
    text += define_line("FOOTPRINT_SQUARE", Footprint::square);
    text += define_line("FOOTPRINT_MASK", Footprint::mask);
    text += define_line("FOOTPRINT_IMAGE", Footprint::image);
    text += define_line("FOOTPRINT_RIBBON", Footprint::ribbon);
    text += define_line("ATLAS_ALIGNMENT", TextureAtlas::alignment);
    text += define_line("ATLAS_HEADER_WORDS", TextureAtlas::header_words);
    text += define_line("MAX_POINT_LIGHTS", max_point_lights);
    text += define_line("MAX_FIRE_LIGHTS", max_world_fire_lights);
    text += define_line("FIRE_LIGHT_WRAP", fire_light_wrap);
    text += define_line("MAX_SHADOW_GRIDS", max_shadow_grids);
    text += define_line("SCATTERED_EXTINCTION", scattered_extinction);
    text += define_line("MAX_HALF_FLOAT", max_half_float);
    text += define_line("SKY_DEPTH", sky_depth);
    text += define_line("ORTHO_SKY_FOCAL_LENGTH", ortho_sky_focal_length);
    text += define_line("MSAA_SAMPLES", msaa_samples);
    text += define_line("SKY_LIGHT_SAMPLES", sky_light_samples);
    text += define_line("HEARTH_LIGHT_SAMPLES", hearth_light_samples);
    return text;
}

}  // namespace plume
