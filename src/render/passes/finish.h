#pragma once

#include "render/passes/bloom.h"
#include "render/post.h"

namespace plume {

/// Turns a frame's light into sRGB pixels.
class FinishPass {
public:
    FinishPass(Size size, const Post& post);

    /// `number` varies the dither.
    void draw(const gl::Texture& frame, int64_t number) const;
    const gl::Target& pixels() const { return pixels_.target; }

private:
    Post post_;
    gl::Mesh screen_ = gl::Mesh::screen();
    gl::Surface pixels_;
    gl::Program program_;
    std::optional<Bloom> bloom_;
};

}  // namespace plume
