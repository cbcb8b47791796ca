#include "render/world/sample_buffers.h"

#include "raster/cpu_gbuffer.h"
#include "render/shader_constants.h"

namespace plume {
namespace {

using gl::Format;

int stored_samples(const GBufferConfig& config) {
    return config.quality == WorldQuality::multisampled ? msaa_samples : 1;
}

}  // namespace

/// shaders/solid.frag and glass.frag say what each channel holds. Attachments with a depth in them have 32 bits.
SampleBuffers::SampleBuffers(Size size, const GBufferConfig& config)
    : config_(config),
      depth_buffer_(gl::Texture::multisample(size, stored_samples(config), Format::depth32f)),
      depth_only_({}, &depth_buffer_) {
    const auto add_attachment = [&](const char* name, Format format) -> const gl::Texture* {
        uniforms_.push_back(
            {name, &colors_.emplace_back(gl::Texture::multisample(size, stored_samples(config), format))});
        return &colors_.back();
    };
    const bool accumulates = config.quality == WorldQuality::supersampled;
    if (accumulates) {
        solids_.emplace(
            std::vector{add_attachment("static_light_sum", Format::rgba16f),
                        add_attachment("sun_light_sum", Format::rgba16f), add_attachment("albedo_sum", Format::rgba16f),
                        add_attachment("normal_sum", Format::rgba32f), add_attachment("depth_sum", Format::rgba32f)},
            &depth_buffer_);
    } else {
        std::vector colors{add_attachment("solid_samples", Format::rgba32ui)};
        // Sunlight is kept apart so that the smoke's shadow can be subtracted from it.
        if (config.has_smoke) colors.push_back(add_attachment("sun_light_samples", Format::r32ui));
        solids_.emplace(colors, &depth_buffer_);
    }
    uniforms_.push_back({"sample_count", static_cast<float>(accumulates ? ssaa_samples : stored_samples(config))});
    if (!config.has_glass) return;
    all_glass_.emplace(std::vector{add_attachment("all_glass_light_samples", Format::rgba16f),
                                   add_attachment("all_glass_opacity_samples", Format::rgba16f)},
                       &depth_buffer_);
    front_glass_.emplace(std::vector{add_attachment("front_glass_light_samples", Format::rgba16f),
                                     add_attachment("front_glass_opacity_samples", Format::rgba32f)},
                         &depth_buffer_);
}

void SampleBuffers::clear() const {
    // RGB is summed, and alpha keeps its maximum (BlendMode::sum_and_max): a negated depth, for the nearest surface.
    const glm::vec4 empty_sum(0, 0, 0, -sky_depth);
    if (config_.quality == WorldQuality::supersampled) {
        solids_->clear_colors(empty_sum);
    } else {
        solids_->clear_uint();
    }
    if (!config_.has_glass) return;
    all_glass_->clear_colors(empty_sum);
    front_glass_->clear_colors(empty_sum);
}

}  // namespace plume
