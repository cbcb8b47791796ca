#pragma once

#include "core/frame.h"
#include "gl/readback.h"
#include "render/passes/bloom.h"
#include "render/staging.h"

namespace plume {

struct WorldLayers;

/// Post-processes a frame's linear radiance into each requested pixel format, and reads the results back.
class FinishPass {
public:
    /// `use_pbos` is as for gl::Readback.
    FinishPass(const Staging& staging, FrameForms forms, bool buffered);

    /// `gbuffer` is null if there is no world. `frame_number` varies the dither.
    void draw(const gl::Texture& frame, const WorldLayers* world, int64_t number);
    /// Waits for the oldest frame that was drawn and not yet read.
    void read(Frame& frame);
    size_t frames_in_flight() const { return gl::Readback::frames_in_flight(buffered_); }

private:
    /// The GL objects for one pixel format.
    struct Form {
        Form(const Staging& staging, gl::Format format, bool buffered);

        float levels;  ///< The code value of white.
        gl::Surface pixels;
        gl::Program program;
        gl::Readback readback;
    };

    Post post_;
    bool buffered_;
    gl::Mesh screen_ = gl::Mesh::screen();
    std::optional<Bloom> bloom_;
    std::optional<Form> bytes_, words_, light_;
};

}  // namespace plume
