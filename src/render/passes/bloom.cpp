#include "render/passes/bloom.h"

#include "render/shaders.h"

namespace plume {
namespace {

/// The smallest level has about this many rows.
constexpr int fewest_rows = 6;
/// The result is the mean of at most this many of the coarsest levels.
constexpr size_t most_widths = 5;

Size shrunk_by(Size size, int factor) {
    return {(size.width + factor - 1) / factor, (size.height + factor - 1) / factor};
}

}  // namespace

Bloom::Bloom(Size frame)
    : down_(load_program("fullscreen.vert", "bloom_down.frag")), up_(load_program("fullscreen.vert", "bloom_up.frag")) {
    for (Size size = shrunk_by(frame, 4);; size = shrunk_by(size, 2)) {
        shrunk_.emplace_back(size, gl::Format::rgba16f, gl::Sampling::linear);
        if (size.height < fewest_rows * 3 / 2) break;
        // The finest level is only an intermediate of the downsampling.
        if (shrunk_.size() > 1) mixed_.emplace_back(size, gl::Format::rgba16f, gl::Sampling::linear);
    }
}

gl::Uniforms Bloom::blur(const gl::Texture& frame) const {
    const gl::Texture* source = &frame;
    const auto draw = [&](const gl::Surface& level, const gl::Program& program, float step, const gl::Uniforms& more) {
        const gl::Uniforms taps{{"source", source}, {"texel_size", source->pixel_size()}, {"texels_per_pixel", step}};
        gl::draw({level.target, program, screen_, taps + more});
        source = &level.texture;
    };
    for (const gl::Surface& level : shrunk_) draw(level, down_, source == &frame ? 4 : 2, {});
    for (size_t level = mixed_.size(); level-- > 0;) {
        const size_t widths = mixed_.size() - level + 1;
        const float own_share = widths <= most_widths ? 1.F / static_cast<float>(widths) : 0.F;
        draw(mixed_[level], up_, 0.5F, {{"current_level", &shrunk_[level + 1].texture}, {"level_weight", own_share}});
    }
    return {{"bloom_texture", source}, {"bloom_uv_per_pixel", source->pixel_size() / (shrunk_.size() > 1 ? 8.F : 4.F)}};
}

}  // namespace plume
