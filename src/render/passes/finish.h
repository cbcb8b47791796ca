#pragma once

#include "render/passes/bloom.h"
#include "render/post.h"
#include "render/shaders.h"

namespace plume {

/// Composes the frame and turns its light into sRGB pixels.
class FinishPass {
public:
    /// `compose` are the switches of shaders/compose.glsl.
    FinishPass(Size size, const Post& post, const Switches& compose);

    /// `inputs` are those of shaders/compose.glsl.
    void draw(const gl::Uniforms& inputs, int64_t frame) const;
    const gl::Target& pixels() const { return pixels_.target; }

private:
    /// Bloom needs the whole frame before any pixel can be finished.
    struct Glow {
        Glow(Size size, const Switches& switches);

        gl::Program compose;
        gl::Surface frame;
        Bloom bloom;
    };

    Post post_;
    gl::Mesh screen_ = gl::Mesh::screen();
    gl::Surface pixels_;
    gl::Program finish_;
    std::optional<Glow> glow_;
};

}  // namespace plume
