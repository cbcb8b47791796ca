#include "render/world/sky_pass.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "render/shader_constants.h"
#include "render/shaders.h"
#include "render/world/world_uniforms.h"

namespace plume {
namespace {

ShaderDefines sky_defines(const World& world) {
    if (!world.sky) return {};
    return {{"TEXTURED", world.sky->file.has_value()},
            {"STARS", world.sky->stars > 0},
            {"HORIZON", world.ground || world.sky->hills},
            {"CLOUDS", world.sky->clouds > 0},
            {"HAZE", world.haze && !world.sky->hills}};
}

/// The Y of a pixel's direction into the sky, as in shaders/sky_view.glsl. `offset_x` is from the frame's centre.
double sky_direction_y(const View& view, double offset_x, double row) {
    const double focal_length = view.perspective ? view.focal_length : ortho_sky_focal_length * view.size.height;
    return glm::normalize(view.right * offset_x + view.down * (row - 0.5 * view.size.height) +
                          view.forward * focal_length)
        .y;
}

/// The lowest and the highest Y that the pixels of a row look in.
Vec2 row_extremes(const View& view, int row) {
    constexpr int samples = 8;
    Vec2 range(infinity, -infinity);
    for (int sample = 0; sample <= samples; ++sample) {
        const double y = sky_direction_y(view, view.size.width * (1.0 * sample / samples - 0.5), row);
        range = {std::min(range.x, y), std::max(range.y, y)};
    }
    return range;
}

/// The first row with a pixel that looks lower than `direction_y`, or else the frame's height.
int first_row_below(const View& view, double direction_y) {
    int row = 0;
    while (row < view.size.height && row_extremes(view, row).x >= direction_y) ++row;
    return row;
}

/// From this row on, every pixel looks below the horizon.
int first_row_of_ground(const View& view) {
    int row = view.size.height;
    while (row > 0 && row_extremes(view, row).y < 0) --row;
    return row + 1;
}

/// The rows above where the ground hides the sky. Its mesh is finite, so from high up it ends just below the horizon.
int visible_sky_rows(const View& view, std::optional<double> ground_height) {
    if (!ground_height || !view.perspective || view.eye.y - *ground_height < 4 * view.near_depth()) {
        return view.size.height;
    }
    const int margin = 4 + static_cast<int>(1e-5 * view.focal_length);
    return std::min(first_row_of_ground(view) + margin, view.size.height);
}

}  // namespace

SkyPass::SkyPass(const RenderScene& scene)
    : scene_uniforms_(world_uniforms(scene)),
      program_(load_program("fullscreen.vert", "sky.frag", sky_defines(scene.world), scene_uniforms_)),
      sky_(scene.size, gl::Format::rgba16f) {
    sky_.framebuffer.clear_colors(glm::vec4(0));
    if (scene.world.ground) ground_height_ = scene.world.ground->height;
    if (!scene.world.sky) return;
    const Sky& sky = *scene.world.sky;
    if (sky.file)
        scene_uniforms_.push_back({"panorama", &panorama_.emplace(gl::Texture::from_image(*sky.file->image))});
    if (sky.clouds > 0) clouds_program_ = load_program("fullscreen.vert", "clouds.frag", {}, scene_uniforms_);
    if (!sky.hills) return;
    hills_program_ = load_program("fullscreen.vert", "hills.frag", {}, scene_uniforms_);
    max_hill_y_ = 1.3 * glm::radians(sky.hills->height + sky.hills->trees);
}

void SkyPass::draw_clouds(const gl::Uniforms& uniforms, gl::RowRange rows, bool full_resolution) {
    const Size frame = sky_.texture.size();
    const Size size = full_resolution ? frame : Size{(frame.width + 1) / 2, (frame.height + 1) / 2};
    if (!clouds_ || clouds_->texture.size() != size)
        clouds_.emplace(size, gl::Format::rgba16f, gl::SamplerMode::linear);
    const glm::vec2 pixel_scale = glm::vec2(frame.width, frame.height) / glm::vec2(size.width, size.height);
    gl::draw({.target = clouds_->framebuffer,
              .program = *clouds_program_,
              .mesh = fullscreen_,
              .uniforms = uniforms + gl::Uniforms{{"pixel_scale", pixel_scale}},
              .scissor = gl::RowRange{0, full_resolution ? rows.end + 1 : rows.end / 2 + 2}});
}

const gl::Texture& SkyPass::draw(const View& view, bool full_resolution) {
    if (cached_for_ == std::pair(view, full_resolution)) return sky_.texture;
    cached_for_.emplace(view, full_resolution);
    const gl::RowRange rows{0, visible_sky_rows(view, ground_height_)};
    gl::Uniforms uniforms = scene_uniforms_ + camera_uniforms(view);
    if (clouds_program_) {
        draw_clouds(uniforms, rows, full_resolution);
        uniforms.push_back({"cloud_layer", &clouds_->texture});
    }
    gl::draw(
        {.target = sky_.framebuffer, .program = program_, .mesh = fullscreen_, .uniforms = uniforms, .scissor = rows});
    if (!hills_program_) return sky_.texture;
    const int above_hills = std::clamp(first_row_below(view, max_hill_y_) - 4, 0, rows.end);
    gl::draw({.target = sky_.framebuffer,
              .program = *hills_program_,
              .mesh = fullscreen_,
              .uniforms = uniforms,
              .blend = gl::BlendMode::over,
              .scissor = gl::RowRange{above_hills, rows.end}});
    return sky_.texture;
}

}  // namespace plume
