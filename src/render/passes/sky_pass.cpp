#include "render/passes/sky_pass.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "render/shaders.h"
#include "render/world_uniforms.h"

namespace plume {
namespace {

Switches sky_switches(const World& world) {
    if (!world.sky) return {};
    return {{"TEXTURED", world.sky->file.has_value()},
            {"STARS", world.sky->stars > 0},
            {"HORIZON", world.ground || world.sky->hills},
            {"CLOUDS", world.sky->clouds > 0},
            {"HAZE", world.haze && !world.sky->hills}};
}

/// The Y of a pixel's direction into the sky, as in shaders/sky_view.glsl. `offset_x` is from the frame's centre.
double sky_rise(const View& view, double aside, double row) {
    const double focus = view.perspective ? view.focal_length : 1.375 * view.size.height;
    return glm::normalize(view.right * aside + view.down * (row - 0.5 * view.size.height) + view.forward * focus).y;
}

/// The first row with a pixel that looks lower than `direction_y`, or else the frame's height. The camera never
/// rolls, so a row's extremes are at its middle and its ends.
int first_row_below(const View& view, double rise) {
    int row = 0;
    while (row < view.size.height && sky_rise(view, 0, row) >= rise &&
           sky_rise(view, 0.5 * view.size.width, row) >= rise) {
        ++row;
    }
    return row;
}

/// The rows above where the ground hides the sky. Its mesh is finite, so from high up it ends just below the horizon.
int rows_of_sky(const View& view, std::optional<double> ground_height) {
    if (!ground_height || !view.perspective || view.eye.y - *ground_height < 4 * view.near_depth()) {
        return view.size.height;
    }
    const int margin = 4 + static_cast<int>(1e-5 * view.focal_length);
    return std::min(first_row_below(view, 0) + margin, view.size.height);
}

}  // namespace

SkyPass::SkyPass(const Staging& staging)
    : settings_(world_uniforms(staging)),
      program_(load_program("fullscreen.vert", "sky.frag", sky_switches(staging.world), settings_)),
      sky_(staging.size, gl::Format::rgba16f) {
    sky_.target.clear_colors(glm::vec4(0));
    if (staging.world.ground) ground_height_ = staging.world.ground->height;
    if (!staging.world.sky) return;
    const Sky& sky = *staging.world.sky;
    if (sky.file) settings_.push_back({"panorama", &picture_.emplace(gl::Texture::picture(*sky.file->image))});
    if (sky.clouds > 0) clouds_program_ = load_program("fullscreen.vert", "clouds.frag", {}, settings_);
    if (!sky.hills) return;
    hills_program_ = load_program("fullscreen.vert", "hills.frag", {}, settings_);
    highest_hill_ = 1.3 * glm::radians(sky.hills->height + sky.hills->trees);
}

void SkyPass::draw_clouds(const gl::Uniforms& uniforms, gl::Rows rows, bool fine) {
    const Size frame = sky_.texture.size();
    const Size size = fine ? frame : Size{(frame.width + 1) / 2, (frame.height + 1) / 2};
    if (!clouds_ || clouds_->texture.size() != size) clouds_.emplace(size, gl::Format::rgba16f, gl::Sampling::linear);
    const glm::vec2 span = glm::vec2(frame.width, frame.height) / glm::vec2(size.width, size.height);
    gl::draw({.target = clouds_->target,
              .program = *clouds_program_,
              .mesh = screen_,
              .uniforms = uniforms + gl::Uniforms{{"pixel_scale", span}},
              .rows = gl::Rows{0, fine ? rows.end + 1 : rows.end / 2 + 2}});
}

const gl::Texture& SkyPass::draw(const View& view, bool fine) {
    if (drawn_ == std::pair(view, fine)) return sky_.texture;
    drawn_.emplace(view, fine);
    const gl::Rows rows{0, rows_of_sky(view, ground_height_)};
    gl::Uniforms uniforms = settings_ + camera_uniforms(view);
    if (clouds_program_) {
        draw_clouds(uniforms, rows, fine);
        uniforms.push_back({"cloud_layer", &clouds_->texture});
    }
    gl::draw({.target = sky_.target, .program = program_, .mesh = screen_, .uniforms = uniforms, .rows = rows});
    if (!hills_program_) return sky_.texture;
    const int above_hills = std::clamp(first_row_below(view, highest_hill_) - 4, 0, rows.end);
    gl::draw({.target = sky_.target,
              .program = *hills_program_,
              .mesh = screen_,
              .uniforms = uniforms,
              .blending = gl::Blending::over,
              .rows = gl::Rows{above_hills, rows.end}});
    return sky_.texture;
}

}  // namespace plume
