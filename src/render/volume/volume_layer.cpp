#include "render/volume/volume_layer.h"

namespace plume {

VolumeLayer::VolumeLayer(bool has_world, ShaderStage stage)
    : blend_(stage, "volume_blend.glsl", {}, {}, gl::BlendMode::under),
      blur_(stage, "volume_blend.glsl", {{"WORLD", has_world}, {"MOTION_BLUR", true}}, {}, gl::BlendMode::under) {}

void VolumeLayer::begin(const VolumeFrame& frame, const gl::Uniforms& gbuffer_uniforms) {
    frame_ = &frame;
    const ViewConstants& constants = frame.constants();
    uniforms_ = atlas_.upload(frame) + gbuffer_uniforms + camera_uniforms(constants.view) +
                gl::Uniforms{{"haze_extinction", static_cast<float>(1 / constants.haze_distance)},
                             {"haze_color", glm::vec3(constants.haze_color * constants.exposure_scale)}};
}

void VolumeLayer::blend_under(const gl::Texture& ray_colors, const gl::RenderTarget& target) const {
    const gl::Uniforms uniforms = uniforms_ + gl::Uniforms{{"volumes", &ray_colors}};
    const MotionField& motion = frame_->motion();
    if (motion.blurred.empty()) return blend_.draw(target, uniforms);
    gl::Texture field({motion.cells.x, motion.cells.y}, gl::Format::rgba32f, gl::SamplerMode::linear);
    field.upload(motion.values);
    blur_.draw(target, uniforms + gl::Uniforms{{"motion_field", &field}, {"depth_tolerance", motion.depth_tolerance}});
}

}  // namespace plume
