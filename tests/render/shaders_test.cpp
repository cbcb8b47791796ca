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

struct ShaderVariants {
    const char* vertex;
    const char* fragment;
    /// Independent choices. A variant takes one set of defines from each.
    std::vector<std::vector<DefineNames>> axes;
};

const std::vector<ShaderVariants> shader_variants{
    {"fullscreen.vert", "bloom_down.frag", {}},
    {"fullscreen.vert", "bloom_up.frag", {}},
    {"fullscreen.vert", "blur_kernel.frag", {}},
    {"fullscreen.vert", "blur_tiles.frag", {}},
    {"fullscreen.vert", "relight.frag", {}},
    {"motion.vert", "motion.frag", {}},
    {"fullscreen.vert", "world_blur.frag", {}},
    {"geometry.vert", "depth.frag", {{{}, {"MASKED"}}}},
    {"geometry.vert", "glass.frag", {}},
    {"geometry.vert", "opaque.frag", {}},
    {"visibility.vert", "visibility.frag", {{{}, {"MASKED"}, {"PEEL"}}}},
    {"fullscreen.vert", "composite.frag", {{{}, {"WORLD"}}}},
    {"splat.vert", "splat.frag", {{{}, {"WORLD"}}, {{}, {"TEXTURES"}, {"VOLUMES"}}}},
    {"fullscreen.vert", "volume.frag", {{{}, {"WORLD"}}}},
    {"fullscreen.vert", "volume_blend.frag", {{{}, {"MOTION_BLUR"}, {"MOTION_BLUR", "WORLD"}}}},
    {"fullscreen.vert", "post.frag", {}},
    {"fullscreen.vert", "resolve.frag", {}},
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

TEST(Shaders, EachVariantLinks) {
    const gl::Context context;
    for (const ShaderVariants& shader : shader_variants) {
        for (const DefineNames& names : combinations(shader)) {
            ShaderDefines defines;
            for (const std::string_view name : names) defines.push_back({name, true});
            EXPECT_NO_THROW(load_program(shader.vertex, shader.fragment, defines))
                << fmt::format("{} with {}", shader.fragment, fmt::join(names, " "));
        }
    }
}

TEST(Shaders, TheVariantsCoverEveryShaderAndEveryDefine) {
    for (const EmbeddedFile& file : shader_files()) {
        if (!file.name.ends_with(".frag")) continue;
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
