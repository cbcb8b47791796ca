#pragma once

#include "render/volume/volume_layer.h"

namespace plume {

/// Marches the volumes in fragment shaders, front to back, pausing for the splats that lie within them. It is used as
/// `TileMarcher` is.
class VolumePass {
public:
    /// The depths up to `back`, and the uniforms with which shaders/splat.frag puts a splat there behind the volumes.
    struct Slab {
        float back;
        gl::Uniforms uniforms;
    };

    VolumePass(Size size, bool has_world);
    VolumePass(const VolumePass&) = delete;
    VolumePass& operator=(const VolumePass&) = delete;
    ~VolumePass() = default;

    /// `frame` must not be empty. `gbuffer_uniforms` binds the textures of the `GBuffer`, if there is a world.
    void begin(const VolumeFrame& frame, const gl::Uniforms& gbuffer_uniforms);
    /// Marches through the slab that holds `depth`, which must be behind the last call's. Valid until the next call.
    Slab slab_at(float depth);
    /// Marches to the end, and blends the volumes, with their motion blur, under what `target` holds.
    void finish(const gl::RenderTarget& target);
    const gl::Texture& ray_colors() const { return rays_[current_].color; }
    const gl::Texture& ray_transmittances() const { return rays_[current_].transmittance; }

private:
    /// The outputs of shaders/volume.frag.
    struct Rays {
        gl::Texture color, transmittance;
        gl::Framebuffer framebuffer{{&color, &transmittance}};

        explicit Rays(Size size);
    };

    void march_to(int end_slice);

    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
    gl::Program march_program_;
    VolumeLayer layer_;
    std::array<Rays, 2> rays_;  ///< Ping-pong buffers.
    size_t current_ = 0;

    const VolumeFrame* frame_ = nullptr;

    gl::RowRange rows_{};  ///< The rows of the image that see a volume.
    int next_ = 0;         ///< The first slice that is not yet in the rays.
};

}  // namespace plume
