#include "render/passes/world_samples.h"

namespace plume {
namespace {

using gl::Format;

/// As in shaders/camera.glsl.
constexpr float endless = 1e9F;

int stored_samples(const WorldRecipe& recipe) {
    return recipe.quality == WorldQuality::quick ? quick_samples : 1;
}

}  // namespace

WorldSamples::WorldSamples(Size size, const WorldRecipe& recipe)
    : recipe_(recipe),
      depth_buffer_(gl::Texture::samples(size, stored_samples(recipe), Format::depth)),
      depth_only_({}, &depth_buffer_) {
    const auto add = [&](const char* name, Format format) -> const gl::Texture* {
        uniforms_.push_back({name, &colors_.emplace_back(gl::Texture::samples(size, stored_samples(recipe), format))});
        return &colors_.back();
    };
    const bool sums = recipe.quality == WorldQuality::fine;
    if (sums) {
        solids_.emplace(std::vector{add("static_light_sum", Format::rgba16f), add("sun_light_sum", Format::rgba16f),
                                    add("albedo_sum", Format::rgba16f), add("normal_sum", Format::rgba32f),
                                    add("depth_sum", Format::rgba32f)},
                        &depth_buffer_);
    } else {
        std::vector colors{add("solid_samples", Format::rgba32ui)};
        if (recipe.smoke) colors.push_back(add("sun_light_samples", Format::r32ui));
        solids_.emplace(colors, &depth_buffer_);
    }
    uniforms_.push_back({"sample_count", static_cast<float>(sums ? fine_samples : stored_samples(recipe))});
    if (!recipe.glass) return;
    all_panes_.emplace(
        std::vector{add("all_glass_light_samples", Format::rgba16f), add("all_glass_opacity_samples", Format::rgba16f)},
        &depth_buffer_);
    front_panes_.emplace(
        std::vector{add("front_glass_light_samples", Format::rgba16f), add("front_glass_opacity_samples", Format::rgba32f)},
        &depth_buffer_);
}

void WorldSamples::clear() const {
    const glm::vec4 no_sum(0, 0, 0, -endless);
    if (recipe_.quality == WorldQuality::fine) {
        solids_->clear_colors(no_sum);
    } else {
        solids_->clear_words();
    }
    if (!recipe_.glass) return;
    all_panes_->clear_colors(no_sum);
    front_panes_->clear_colors(no_sum);
}

}  // namespace plume
