#include "render/world/world_blur.h"

#include "gl/draw.h"
#include "render/shaders.h"

namespace plume {

WorldBlur::WorldBlur(Size size, bool has_glass)
    : tile_side_(blur_tile_side(size)),
      props_program_(load_program("motion.vert", "motion.frag")),
      kernel_program_(load_program("fullscreen.vert", "blur_kernel.frag")),
      tiles_program_(load_program("fullscreen.vert", "blur_tiles.frag")),
      relight_program_(load_screen_program(ShaderStage::fragment, "relight.glsl")),
      moving_props_(size, gl::Format::rgba32f),
      moving_props_depth_(size, gl::Format::depth32f),
      kernels_(size, gl::Format::rgba32f),
      tiles_(size_in_tiles(size, tile_side_), gl::Format::rgba32f),
      neighbourhoods_(tiles_.texture.size(), gl::Format::rgba32f),
      lit_(size, gl::Format::rgba16f),
      blurred_(size, has_glass) {}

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
        gl::draw({target, props_program_, batch.deforms ? deforming_ : batch.mesh(), uniforms + own,
                  gl::BlendMode::none, gl::DepthMode::test_and_write});
    }
}

const gl::Texture& WorldBlur::measure(const GBuffer& sharp, const WorldScene& scene, const BlurSpan& span) {
    const gl::Uniforms uniforms =
        span.uniforms() + gl::Uniforms{{"origin", glm::vec3(span.view.eye)},
                                       {"to_clip", view_projection(span.view, scene.clearance(), glm::vec2(0))}};
    draw_moving_props(scene.geometry(), uniforms, span.from.time, span.to.time);
    gl::draw({kernels_.framebuffer, kernel_program_, fullscreen_,
              uniforms + gl::Uniforms{{"depths", &sharp.depths}, {"moving_props", &moving_props_}}});
    return kernels_.texture;
}

void WorldBlur::draw(const GBuffer& sharp, const WorldScene& scene, const WorldFrame& frame,
                     const gl::Uniforms& lighting) {
    const View& view = frame.lighting.view;
    const bool has_motion = scene.has_motion_blur(frame);
    measure(sharp, scene, BlurSpan::of_shutter(frame));
    gl::draw({tiles_.framebuffer,
              tiles_program_,
              fullscreen_,
              {{"kernels", &kernels_.texture}, {"stride", tile_side_}, {"margin", 0}}});
    gl::draw({neighbourhoods_.framebuffer,
              tiles_program_,
              fullscreen_,
              {{"kernels", &tiles_.texture}, {"stride", 1}, {"margin", blur_reach_in_tiles}}});
    gl::draw({lit_.framebuffer, relight_program_, fullscreen_, lighting + sharp.uniforms()});

    const gl::Texture* radiance = &lit_.texture;
    const gl::Texture* depths = &sharp.depths;
    const auto filter = [&](bool defocuses, GBuffer& result) {
        std::optional<gl::Program>& program = blur_programs_[defocuses ? 1 : 0];
        if (!program) program = load_program("fullscreen.vert", "world_blur.frag", {}, {{"defocuses", defocuses}});

        const gl::Uniforms inputs{{"lit", radiance},
                                  {"depths", depths},
                                  {"glass", &sharp.glass},
                                  {"kernels", &kernels_.texture},
                                  {"tiles", &neighbourhoods_.texture},
                                  {"tile_side", tile_side_}};
        gl::draw({result.framebuffer(true), *program, fullscreen_, inputs});
        radiance = &result.static_light;
        depths = &result.depths;
    };
    if (view.aperture > 0 && has_motion && !defocused_) defocused_.emplace(view.size, sharp.has_glass);
    if (view.aperture > 0) filter(true, has_motion ? *defocused_ : blurred_);
    if (has_motion) filter(false, blurred_);
}

}  // namespace plume
