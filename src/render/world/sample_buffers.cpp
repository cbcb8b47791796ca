#include "render/world/sample_buffers.h"

#include "raster/cpu_gbuffer.h"

namespace plume {

SampleBuffers::SampleBuffers(Size size, bool has_glass)
    : depth_buffer_(size, gl::Format::depth32f), depth_only_({}, &depth_buffer_) {
    // Attachments with a depth in them have 32 bits.
    using enum gl::Format;
    const auto add = [&](const char* name, gl::Format format) -> const gl::Texture* {
        uniforms_.push_back({name, &colors_.emplace_back(size, format)});
        return &colors_.back();
    };
    solids_.emplace(std::vector{add("static_light_sum", rgba16f), add("sun_light_sum", rgba16f),
                                add("albedo_sum", rgba16f), add("normal_sum", rgba32f), add("depth_sum", rgba32f)},
                    &depth_buffer_);
    if (!has_glass) return;
    all_glass_.emplace(std::vector{add("all_glass_light_sum", rgba16f), add("all_glass_opacity_sum", rgba16f)},
                       &depth_buffer_);
    front_glass_.emplace(std::vector{add("front_glass_light_sum", rgba16f), add("front_glass_opacity_sum", rgba32f)},
                         &depth_buffer_);
}

void SampleBuffers::clear() const {
    // RGB is summed, and alpha keeps its maximum (BlendMode::sum_and_max): a negated depth, for the nearest surface.
    for (const std::optional<gl::Framebuffer>* sums : {&solids_, &all_glass_, &front_glass_}) {
        if (*sums) (*sums)->clear_colors({0, 0, 0, -sky_depth});
    }
}

}  // namespace plume
