#include "render/passes/finish.h"

#include "render/shaders.h"

namespace plume {
namespace {

/// Just under one level, so that black stays black and white stays white.
constexpr float dither_width = 0.96F / 255;

}  // namespace

FinishPass::FinishPass(Size size, const Post& post)
    : post_(post),
      pixels_(size, gl::Format::rgba8),
      program_(load_program("screen.vert", "finish.frag",
                            {{"BLOOM", post.bloom > 0}, {"FILMIC", post.tonemap == Tonemap::filmic}})) {
    if (post.bloom > 0) bloom_.emplace(size);
}

void FinishPass::draw(const gl::Texture& frame, int64_t number) const {
    gl::Uniforms uniforms{{"frame", &frame},
                          {"bloom", static_cast<float>(post_.bloom)},
                          {"dither", post_.dither ? dither_width : 0.F},
                          {"dither_phase", static_cast<float>(glm::fract(0.6180339887 * static_cast<double>(number)))}};
    if (bloom_) uniforms = uniforms + bloom_->blur(frame);
    gl::draw({pixels_.target, program_, screen_, uniforms});
}

}  // namespace plume
