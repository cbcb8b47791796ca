#include "render/passes/finish.h"

#include "core/portable_math.h"

namespace plume {
namespace {

/// Just under one level, so that a colour which is exactly a level stays on it.
constexpr float dither_width = 0.9F / 255;

Switches finish_switches(const Post& post, Switches compose) {
    compose.push_back({"BLOOM", post.bloom > 0});
    compose.push_back({"FILMIC", post.tonemap == Tonemap::filmic});
    return compose;
}

}  // namespace

FinishPass::Glow::Glow(Size size, const Switches& switches)
    : compose(load_program("screen.vert", "compose.frag", switches)),
      frame(size, gl::Format::rgba16f, gl::Sampling::linear),
      bloom(size) {}

FinishPass::FinishPass(Size size, const Post& post, const Switches& compose)
    : post_(post),
      pixels_(size, gl::Format::rgba8),
      finish_(load_program("screen.vert", "finish.frag", finish_switches(post, compose))) {
    if (post.bloom > 0) glow_.emplace(size, compose);
}

void FinishPass::draw(const gl::Uniforms& inputs, int64_t frame) const {
    gl::Uniforms settings{{"gain", static_cast<float>(portable::pow(2, post_.exposure))},
                          {"bloom", static_cast<float>(post_.bloom)},
                          {"dither", post_.dither ? dither_width : 0.F},
                          {"dither_phase", static_cast<float>(glm::fract(0.6180339887 * static_cast<double>(frame)))}};
    if (glow_) {
        gl::draw({glow_->frame.target, glow_->compose, screen_, inputs});
        settings.push_back({"frame", &glow_->frame.texture});
        settings.push_back({"glow", &glow_->bloom.blur(glow_->frame.texture)});
    }
    gl::draw({pixels_.target, finish_, screen_, inputs + settings});
}

}  // namespace plume
