#pragma once

#include "gl/framebuffer.h"
#include "render/world/blur_span.h"
#include "render/world/gbuffer.h"
#include "render/world/world_scene.h"

namespace plume {

/// Motion blur and depth of field for the solids and the sky, as filters over the G-buffer. Firelight and smoke shadows
/// are applied first, since a blurred pixel has no one position to light.
class WorldBlur {
public:
    WorldBlur(Size size, bool has_glass);
    WorldBlur(const WorldBlur&) = delete;
    WorldBlur& operator=(const WorldBlur&) = delete;
    ~WorldBlur() = default;

    /// `scene` is posed as in `sharp`. `lighting` is from `DeferredLighting`.
    void draw(const GBuffer& sharp, const WorldScene& scene, const WorldFrame& frame, const gl::Uniforms& lighting);
    /// It needs no more lighting.
    const GBuffer& gbuffer() const { return blurred_; }

    /// Returns the output of shaders/blur_kernel.frag.
    const gl::Texture& measure(const GBuffer& sharp, const WorldScene& scene, const BlurSpan& span);

private:
    void draw_moving_props(const WorldGeometry& geometry, const gl::Uniforms& uniforms, double from_time,
                           double to_time);

    int tile_side_;
    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
    gl::Mesh deforming_{{{3}, {3}, {3}}, gl::InputRate::per_vertex};
    gl::Program props_program_, kernel_program_, tiles_program_, relight_program_;
    std::array<std::optional<gl::Program>, 2> blur_programs_;  ///< For motion and for defocus.
    gl::Texture moving_props_, moving_props_depth_;
    gl::RenderTarget kernels_, tiles_, neighbourhoods_, lit_;
    std::optional<GBuffer> defocused_;  ///< Between the two filters, if a frame needs both.
    GBuffer blurred_;
};

}  // namespace plume
