#include "render/shader_constants.h"

#include <fmt/format.h>

#include "raster/cpu_gbuffer.h"
#include "raster/tile.h"
#include "raster/volume/solid_edges.h"
#include "render/volume/gpu_sweeps.h"
#include "render/volume/volume_atlas.h"

#include "splat/atlas/texture_atlas.h"
#include "splat/device/particle_state.h"
#include "splat/light/dynamic_lighting.h"
#include "splat/light/sweep.h"
#include "splat/sprite/sheet_filter.h"
#include "splat/volume/light/brick_shading.h"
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

/// `names` are those of all enumerators, in order.
template <class Enum>
std::string define_enum(std::string_view prefix,
                        const std::array<std::string_view, static_cast<size_t>(Enum::count)>& names) {
    std::string text = define_line(fmt::format("{}_COUNT", prefix), names.size());
    for (size_t index = 0; index < names.size(); ++index) {
        assert(!names[index].empty());
        text += define_line(fmt::format("{}_{}", prefix, names[index]), index);
    }
    return text;
}

std::string particle_defines() {
    std::string text =
        define_enum<LookValue>("VALUE", {"SIZE", "COLOR", "ALPHA", "TEMPERATURE", "BLACKBODY", "WORLD_SIZE", "ANGLE",
                                         "SPIN", "STRETCH", "TAPER", "TINT", "FADE"});
    text += define_enum<ParticleAttribute>(
        "ATTRIBUTE",
        {"AGE", "LIFE", "SEED", "VELOCITY", "INHERITED", "SHEET_SIZE", "ACROSS", "DOWN", "FLATNESS", "PATH_LENGTH",
         "POSITION", "LIT_POSITION", "LIT_TAPER", "LIT_FADE", "FRACTION", "MOTTLE", "TO_OPEN", "TO_CLOSE"});
    text += define_line("MIN_HALF_WIDTH", min_half_width);
    text += define_line("THIN_TRANSLUCENCY", thin_translucency);
    text += define_line("GRID_ALIGNMENT", max_lanes);
    text += define_line("BEAM_COUNT", beam_count);
    text += define_line("SKY_BEAM_COUNT", sky_beam_count);
    text += define_line("SHADOW_MAP_RESOLUTION", ShadowMap::resolution);
    text += define_line("DENSITY_FIXED_ONE", DensityGrid::fixed_one);
    text += define_line("DENSITY_FIXED_MAX", DensityGrid::fixed_max);
    text += define_line("MAX_SHEET_SCALE", max_sheet_scale);
    text += define_line("MAX_SPARSE_AREA_SCALE", max_sparse_area_scale);
    text += define_line("MAX_STREAK_PIXELS", max_streak_pixels);
    text += define_line("MAX_STRETCHED_STREAK", max_stretched_streak);
    text += define_line("MIN_DEFOCUS_RADIUS", min_defocus_radius);
    text += define_line("CASCADE_COUNT", CascadeLayout::count);
    text += define_line("CASCADE_BLEND", CascadeLayout::blend);
    return text;
}

std::string volume_defines() {
    std::string text = define_line("HEMISPHERE_RAYS", Hemisphere::count);
    text += define_line("BRICK_SIDE", brick_side);
    text += define_line("BRICK_VOXELS", brick_voxels);
    text += define_line("VOLUME_RECORD_WORDS", volume_record_words);
    text += define_line("SAMPLE_SPACING_VOXELS", sample_spacing_voxels);
    text += define_line("MIN_SAMPLE_SPACING", min_sample_spacing);
    text += define_line("MIN_RAY_TRANSMITTANCE", min_ray_transmittance);
    text += define_line("SUBSTEP_KELVIN", substep_kelvin);
    text += define_line("SUBSTEP_SHEET_FRACTION", substep_sheet_fraction);
    text += define_line("MAX_SUBSTEPS", max_substeps);
    text += define_line("MIN_EDGE_SHARE", min_edge_share);
    text += define_line("AMBIENT_KELVIN", ambient_kelvin);
    text += define_line("UNIT_GLOW_KELVIN", unit_glow_kelvin);
    text += define_line("WIEN_RED_STOPS", wien_red_stops);
    text += define_line("MIN_GLOW_TEMPERATURE", min_glow_temperature);
    text += define_line("MIN_PACKED_DEPTH", min_packed_depth);
    text += define_line("MIN_PACKED_FLAME", min_packed_flame);
    text += define_line("MIN_PACKED_TEMPERATURE", min_packed_temperature);
    text += define_line("MIN_VOXEL_DEPTH", min_voxel_depth);
    text += define_line("MAX_VOXEL_DEPTH", max_voxel_depth);
    text += define_line("MULTIPLE_SCATTERING_BUILDUP", multiple_scattering_buildup);
    text += define_line("MAX_SWEPT_LAMPS", max_swept_lamps);
    text += define_line("RAY_SHIFT_BITS", ray_shift_bits);
    text += define_line("CHANNEL_DENSITY", int{VolumeChannel::density});
    text += define_line("CHANNEL_TEMPERATURE", int{VolumeChannel::temperature});
    text += define_line("CHANNEL_FLAME", int{VolumeChannel::flame});
    text += define_line("CHANNEL_RED", int{VolumeChannel::red});
    return text;
}

}  // namespace

std::string shader_constant_defines() {
    std::string text = particle_defines() + volume_defines();
    text += define_line("FOOTPRINT_SOFT", Footprint::soft);
    text += define_line("FOOTPRINT_DISC", Footprint::disc);
    text += define_line("FOOTPRINT_SQUARE", Footprint::square);
    text += define_line("FOOTPRINT_MASK", Footprint::mask);
    text += define_line("FOOTPRINT_IMAGE", Footprint::image);
    text += define_line("FOOTPRINT_RIBBON", Footprint::ribbon);
    text += define_line("ATLAS_ALIGNMENT", TextureAtlas::alignment);
    text += define_line("ATLAS_HEADER_WORDS", TextureAtlas::header_words);

    text += define_line("FIRE_LIGHT_WRAP", fire_light_wrap);
    text += define_line("MAX_SHADOW_GRIDS", max_shadow_grids);
    text += define_line("SCATTERED_EXTINCTION", scattered_extinction);
    text += define_line("MAX_HALF_FLOAT", max_half_float);
    text += define_line("SKY_DEPTH", sky_depth);
    text += define_line("ORTHO_SKY_FOCAL_LENGTH", ortho_sky_focal_length);
    text += define_line("WORLD_SAMPLES", world_samples);
    text += define_line("SKY_LIGHT_SAMPLES", sky_light_samples);
    text += define_line("HEARTH_LIGHT_SAMPLES", hearth_light_samples);
    text += define_line("DEFOCUS_TAPS_PER_PIXEL", defocus_taps_per_pixel);
    text += define_line("MAX_DEFOCUS_TAPS", max_defocus_taps);
    text += define_line("GOLDEN_ANGLE_COSINE", golden_angle_cosine);
    text += define_line("GOLDEN_ANGLE_SINE", golden_angle_sine);
    text += define_line("GROUP_SIZE", group_size);
    text += define_line("SCREEN_GROUP_SIDE", screen_group_side);
    text += define_line("SORT_BLOCK_SIZE", sort_block_size);
    text += define_line("TILE_WIDTH", tile_width);
    text += define_line("TILE_HEIGHT", tile_height);
    text += define_line("MOTION_CELL_SIZE", motion_cell_size);
    text += define_line("BLUR_TAP_SPACING", blur_tap_spacing);
    text += define_line("MAX_BLUR_TAPS", max_blur_taps);
    text += define_line("BLUR_DEPTH_REACH", blur_depth_reach);
    return text;
}

}  // namespace plume
