#pragma once

#include "gl/draw.h"
#include "render/staging.h"
#include "splat/view.h"

namespace plume {

/// Draws what lies behind all geometry: the sky with its stars, clouds and hills, or else the background.
class SkyPass {
public:
    explicit SkyPass(const Staging& staging);
    SkyPass(const SkyPass&) = delete;
    SkyPass& operator=(const SkyPass&) = delete;
    ~SkyPass() = default;

    /// Returns exposed radiance. Rows that the ground hides are skipped. The clouds have half the resolution unless
    /// `full_resolution` is set.
    const gl::Texture& draw(const View& view, bool fine);

private:
    void draw_clouds(const gl::Uniforms& uniforms, gl::Rows rows, bool fine);

    std::optional<double> ground_height_;
    double highest_hill_ = 0;  ///< An upper bound on the Y of a unit direction that sees a hill.
    std::optional<gl::Texture> picture_;
    gl::Uniforms settings_;
    gl::Mesh screen_ = gl::Mesh::screen();
    gl::Program program_;
    std::optional<gl::Program> clouds_program_, hills_program_;
    std::optional<gl::Surface> clouds_;
    gl::Surface sky_;
    std::optional<std::pair<View, bool>> drawn_;  ///< The arguments of the last `draw`.
};

}  // namespace plume
