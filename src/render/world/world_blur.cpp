#include "render/world/world_blur.h"

#include "gl/draw.h"
#include "render/shaders.h"
#include "render/world/deferred_uniforms.h"

namespace plume {
namespace {

constexpr int tiles_in_height = 32;
/// A blur reaches at most this many tiles from its pixel.
constexpr int reach_in_tiles = 2;

Size size_in_tiles(Size size, int side) {
    return {(size.width + side - 1) / side, (size.height + side - 1) / side};
}

/// From a position relative to `origin`, to homogeneous pixels from the centre of the view.
glm::mat4 pixel_matrix(const View& view, const Vec3& origin) {
    const auto row = [&](const Vec3& axis) { return glm::dvec4(axis, glm::dot(axis, origin - view.eye)); };
    return glm::transpose(glm::dmat4(row(view.right * view.focal_length), row(view.down * view.focal_length),
                                     glm::dvec4(0), view.perspective ? row(view.forward) : glm::dvec4(0, 0, 0, 1)));
}

}  // namespace

WorldBlur::WorldBlur(Size size)
    : tile_side_(std::clamp(size.height / tiles_in_height, 8, 128)),
      props_program_(load_program("motion.vert", "motion.frag")),
      kernel_program_(load_program("fullscreen.vert", "blur_kernel.frag")),
      tiles_program_(load_program("fullscreen.vert", "blur_tiles.frag")),
      relight_program_(load_program("fullscreen.vert", "relight.frag")),
      moving_props_(size, gl::Format::rgba32f),
      moving_props_depth_(size, gl::Format::depth32f),
      kernels_(size, gl::Format::rgba32f),
      tiles_(size_in_tiles(size, tile_side_), gl::Format::rgba32f),
      neighbourhoods_(tiles_.texture.size(), gl::Format::rgba32f),
      lit_(size, gl::Format::rgba16f),
      blurred_(size) {}

void WorldBlur::draw_moving_props(const WorldGeometry& geometry, const gl::Uniforms& uniforms, double from_time,
                                  double to_time) {
    const gl::Framebuffer target({&moving_props_}, &moving_props_depth_);
    target.clear_colors(glm::vec4(0));
    target.clear_depth();
    for (const WorldGeometry::DrawBatch& batch : geometry.batches()) {
        if (!batch.animation || batch.kind == WorldGeometry::SurfaceKind::glass || from_time == to_time) continue;
        if (batch.deforms) {
            const WorldGeometry::Part& part = batch.parts.front();
            const PropVertices from(part.prop, batch.model_parts, from_time, part.pose);
            const PropVertices to(part.prop, batch.model_parts, to_time, part.pose);
            std::vector<std::array<glm::vec3, 3>> paths(from.vertices.size());
            for (size_t index = 0; index < paths.size(); ++index)
                paths[index] = {part.triangles.vertices[index].position, from.vertices[index].position,
                                to.vertices[index].position};
            deforming_.upload(std::as_bytes(std::span(paths)), from.indices);
        }
        const gl::Uniforms own{{"deforms", batch.deforms ? 1 : 0},
                               {"model", glm::mat4(batch.pose.matrix())},
                               {"from_model", glm::mat4(batch.animation->at(from_time).matrix())},
                               {"to_model", glm::mat4(batch.animation->at(to_time).matrix())}};
        gl::draw({target, props_program_, batch.deforms ? deforming_ : batch.mesh, uniforms + own, gl::BlendMode::none,
                  gl::DepthMode::test_and_write});
    }
}

const gl::Texture& WorldBlur::measure(const GBuffer& sharp, const WorldGeometry& geometry, const MotionEnd& now,
                                      const MotionEnd& from, const MotionEnd& to, float max_reach) {
    const View& view = now.view;
    const gl::Uniforms uniforms =
        camera_uniforms(view) +
        gl::Uniforms{{"origin", glm::vec3(view.eye)},
                     {"to_clip", view_projection(view, geometry.distance_lower_bound(view.eye), glm::vec2(0))},
                     {"from_view", pixel_matrix(from.view, view.eye)},
                     {"to_view", pixel_matrix(to.view, view.eye)}};
    draw_moving_props(geometry, uniforms, from.time, to.time);
    const gl::Uniforms inputs{{"depths", &sharp.depths},
                              {"moving_props", &moving_props_},
                              {"lens", glm::vec2(0.5 * view.aperture * view.focal_length, view.focus)},
                              {"max_reach", max_reach}};
    gl::draw({kernels_.framebuffer, kernel_program_, fullscreen_, uniforms + inputs});
    return kernels_.texture;
}

void WorldBlur::draw(const GBuffer& sharp, const WorldGeometry& geometry, const WorldFrame& frame, bool has_motion) {
    const View& view = frame.lighting.view;
    const std::optional<ShutterViews>& shutter = frame.constants.shutter_views;
    const double half_shutter = frame.constants.half_shutter;
    measure(sharp, geometry, {view, frame.time}, {shutter ? shutter->open : view, frame.time - half_shutter},
            {shutter ? shutter->close : view, frame.time + half_shutter},
            static_cast<float>(reach_in_tiles * tile_side_));
    gl::draw({tiles_.framebuffer,
              tiles_program_,
              fullscreen_,
              {{"kernels", &kernels_.texture}, {"stride", tile_side_}, {"margin", 0}}});
    gl::draw({neighbourhoods_.framebuffer,
              tiles_program_,
              fullscreen_,
              {{"kernels", &tiles_.texture}, {"stride", 1}, {"margin", reach_in_tiles}}});
    gl::draw({lit_.framebuffer, relight_program_, fullscreen_,
              DeferredUniforms(frame.lighting).uniforms() + sharp.uniforms()});

    const gl::Texture* radiance = &lit_.texture;
    const gl::Texture* depths = &sharp.depths;
    const auto filter = [&](bool defocuses, GBuffer& result) {
        std::optional<gl::Program>& program = blur_programs_[defocuses ? 1 : 0];
        if (!program) program = load_program("fullscreen.vert", "world_blur.frag", {{"DEFOCUS", defocuses}});
        result.config = {sharp.config.quality, false, false, sharp.config.has_glass};
        const gl::Uniforms inputs{{"radiance", radiance},
                                  {"depths", depths},
                                  {"glass", &sharp.glass},
                                  {"kernels", &kernels_.texture},
                                  {"tiles", &neighbourhoods_.texture},
                                  {"tile_side", tile_side_}};
        gl::draw({result.framebuffer(), *program, fullscreen_, inputs});
        radiance = &result.static_light;
        depths = &result.depths;
    };
    if (view.aperture > 0 && has_motion && !defocused_) defocused_.emplace(view.size);
    if (view.aperture > 0) filter(true, has_motion ? *defocused_ : blurred_);
    if (has_motion) filter(false, blurred_);
}

}  // namespace plume
