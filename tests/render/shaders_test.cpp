/// Compiles the variants of each shader that the passes ask for.

#include "render/shaders.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <regex>
#include <set>

#include "gl/context.h"

namespace plume {
namespace {

using DefineNames = std::vector<std::string_view>;

/// With no vertex shader, `fragment` is a compute shader or the GLSL of a `ScreenPass`.
struct ShaderVariants {
    const char* vertex;
    const char* fragment;
    /// Independent choices. A variant takes one set of defines from each.
    std::vector<std::vector<DefineNames>> axes;
};

const std::vector<ShaderVariants> shader_variants{
    {"fullscreen.vert", "blur_kernel.frag", {}},
    {"fullscreen.vert", "blur_tiles.frag", {}},
    {"motion.vert", "motion.frag", {}},
    {"fullscreen.vert", "world_blur.frag", {}},
    {"geometry.vert", "depth.frag", {{{}, {"MASKED"}}}},
    {"geometry.vert", "glass.frag", {}},
    {"geometry.vert", "opaque.frag", {}},
    {"visibility.vert", "visibility.frag", {{{}, {"MASKED"}, {"PEEL"}}}},
    {"splat.vert", "splat.frag", {{{}, {"WORLD"}}, {{}, {"TEXTURES"}, {"VOLUMES"}}}},
    {"fullscreen.vert", "volume.frag", {{{}, {"WORLD"}}}},
    {"fullscreen.vert", "resolve.frag", {}},
    {"mesh.vert", "mesh.frag", {}},
    {"fullscreen.vert", "mesh_merge.frag", {}},
    {"", "bloom_down.glsl", {}},
    {"", "bloom_up.glsl", {}},
    {"", "relight.glsl", {}},
    {"", "post_pass.glsl", {}},
    {"", "composite.glsl", {{{}, {"WORLD"}}}},
    {"", "volume_blend.glsl", {{{"UNDER"}, {"MOTION_BLUR"}, {"MOTION_BLUR", "WORLD"}}}},
    {"", "sort_count.comp", {}},
    {"", "sort_scan.comp", {}},
    {"", "sort_scatter.comp", {}},
    {"", "bin_splats.comp", {}},
    {"", "sprites.comp", {{{}, {"DEPOSIT"}}}},
    {"", "ribbons.comp", {{{}, {"DEPOSIT"}}}},
    {"", "resolve_density.comp", {}},
    {"", "sweep_light.comp", {}},
    {"", "scatter_light.comp", {}},
    {"", "volume_extinction.comp", {}},
    {"", "deposit_volume.comp", {}},
    {"", "sweep_sun.comp", {{{}, {"DENSE"}}}},
    {"", "resample_sun.comp", {{{}, {"DENSE"}}}},
    {"", "sweep_hemisphere.comp", {{{}, {"GLOW"}}}},
    {"", "sweep_point.comp", {}},
    {"", "shade_volume.comp", {}},
    {"", "pack_volume.comp", {}},
    {"", "draw_tiles.comp", {{{}, {"WORLD"}}, {{}, {"TEXTURES"}, {"VOLUMES"}}}},
};

std::vector<DefineNames> combinations(const ShaderVariants& shader) {
    std::vector<DefineNames> result(1);
    for (const std::vector<DefineNames>& axis : shader.axes) {
        std::vector<DefineNames> extended;
        for (const DefineNames& choice : axis) {
            for (DefineNames names : result) {
                names.insert(names.end(), choice.begin(), choice.end());
                extended.push_back(std::move(names));
            }
        }
        result = std::move(extended);
    }
    return result;
}

/// Adds the macros that a shader and its includes test, other than the driver's own.
void find_tested_defines(std::string_view name, std::set<std::string>& defines) {
    static const std::regex directive(R"re((?:#ifn?def |defined\()(?!GL_)(\w+)|#include "(.+)")re");
    const auto file = std::ranges::find(shader_files(), name, &EmbeddedFile::name);
    if (file == shader_files().end()) return;
    const std::string text(file->contents);
    for (std::sregex_iterator match(text.begin(), text.end(), directive), end; match != end; ++match) {
        if ((*match)[1].matched) {
            defines.insert(match->str(1));
        } else {
            find_tested_defines(match->str(2), defines);
        }
    }
}

void link_variant(const ShaderVariants& shader, const ShaderDefines& defines) {
    const std::string_view name = shader.fragment;
    if (name.ends_with(".frag")) load_program(shader.vertex, name, defines);
    if (name.ends_with(".comp")) load_compute_program(name, defines);
    if (!name.ends_with(".glsl")) return;
    for (const ShaderStage stage : {ShaderStage::fragment, ShaderStage::compute})
        load_screen_program(stage, name, defines);
}

TEST(Shaders, EachVariantLinks) {
    const gl::Context context;
    for (const ShaderVariants& shader : shader_variants) {
        for (const DefineNames& names : combinations(shader)) {
            ShaderDefines defines;
            for (const std::string_view name : names) defines.push_back({name, true});
            EXPECT_NO_THROW(link_variant(shader, defines))
                << fmt::format("{} with {}", shader.fragment, fmt::join(names, " "));
        }
    }
}

TEST(Shaders, TheVariantsCoverEveryShaderAndEveryDefine) {
    for (const EmbeddedFile& file : shader_files()) {
        if (!(file.name.ends_with(".frag") || file.name.ends_with(".comp")) || file.name.starts_with("screen_pass"))
            continue;
        const auto shader = std::ranges::find(shader_variants, file.name, &ShaderVariants::fragment);
        ASSERT_NE(shader, shader_variants.end()) << file.name;
        std::set<std::string> tested, listed;
        find_tested_defines(shader->vertex, tested);
        find_tested_defines(shader->fragment, tested);
        for (const DefineNames& names : combinations(*shader)) {
            for (const std::string_view name : names) listed.emplace(name);
        }
        EXPECT_EQ(listed, tested) << file.name;
    }
}

}  // namespace
}  // namespace plume
