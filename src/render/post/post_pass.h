#pragma once

#include "core/image/frame.h"
#include "gl/readback.h"
#include "render/post/bloom_pass.h"
#include "render/post/post_parameters.h"

namespace plume {

struct GBuffer;

/// Post-processes a frame's linear radiance into each requested pixel format, and reads the results back.
class PostPass {
public:
    PostPass(const RenderScene& scene, PixelFormats formats, ShaderStage stage);

    /// `gbuffer` is null if there is no world. `frame_number` varies the dither. A `target` takes the 8-bit image, and
    /// nothing is then read back.
    void draw(const gl::Texture& frame, const GBuffer* gbuffer, int64_t frame_number, double time,
              const gl::RenderTarget* target);
    /// Waits for the oldest frame that was drawn and not yet read.
    void read(Frame& frame);
    size_t frames_in_flight() const { return gl::Readback::frames_in_flight(use_pbos_); }

private:
    /// The GL objects for one pixel format.
    struct Output {
        Output(Size size, gl::Format pixel_format, const PostParameters& parameters, ShaderStage stage, bool use_pbos);

        gl::Format format;
        gl::RenderTarget target;
        ScreenPass pass;
        gl::Readback readback;
    };

    PostParameters parameters_;
    std::shared_ptr<const LinearImage> plate_image_;  ///< What `plate_texture_` holds.
    std::optional<gl::Texture> plate_texture_;
    bool use_pbos_;

    std::optional<BloomPass> bloom_;
    std::optional<Output> srgb8_, srgb16_, linear_;
};

}  // namespace plume
