#pragma once

#include "gl/draw.h"
#include "stage/render_scene.h"
#include "stage/view.h"

namespace plume {

/// Draws what lies behind all geometry: the sky with its stars, clouds and hills, or else the background.
class SkyPass {
public:
    explicit SkyPass(const RenderScene& scene);
    SkyPass(const SkyPass&) = delete;
    SkyPass& operator=(const SkyPass&) = delete;
    ~SkyPass() = default;

    /// Returns exposed radiance. Rows that the ground hides are skipped. The clouds have half the resolution unless
    /// `full_resolution` is set.
    const gl::Texture& draw(const View& view, bool full_resolution);

private:
    void draw_clouds(const gl::Uniforms& uniforms, gl::RowRange rows, bool full_resolution);

    std::optional<double> ground_height_;
    double max_hill_y_ = 0;  ///< An upper bound on the Y of a unit direction that sees a hill.
    std::optional<gl::Texture> panorama_;
    gl::Uniforms scene_uniforms_;
    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
    gl::Program program_;
    std::optional<gl::Program> clouds_program_, hills_program_;
    std::optional<gl::RenderTarget> clouds_;
    gl::RenderTarget sky_;
    std::optional<std::pair<View, bool>> cached_for_;  ///< The arguments of the last `draw`.
};

}  // namespace plume
