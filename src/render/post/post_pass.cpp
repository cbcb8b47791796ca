#include "render/post/post_pass.h"

#include "gl/context.h"
#include "render/shaders.h"
#include "render/world/gbuffer.h"

namespace plume {

PostPass::Output::Output(Size size, gl::Format pixel_format, const PostParameters& parameters, ShaderStage stage,
                         bool use_pbos)
    : format(pixel_format),
      target(size, format),
      pass(stage, "post_pass.glsl", {}, parameters.features(format)),
      readback(target.framebuffer, format, use_pbos) {}

PostPass::PostPass(const RenderScene& scene, PixelFormats formats, ShaderStage stage)
    : parameters_(scene), use_pbos_(!gl::current_driver().is_software) {
    if (parameters_.has_bloom()) bloom_.emplace(scene.size, stage);
    if (formats.srgb8) srgb8_.emplace(scene.size, gl::Format::rgba8, parameters_, stage, use_pbos_);
    if (formats.srgb16) srgb16_.emplace(scene.size, gl::Format::rgba16, parameters_, stage, use_pbos_);
    if (formats.linear) linear_.emplace(scene.size, gl::Format::rgba32f, parameters_, stage, use_pbos_);
}

void PostPass::draw(const gl::Texture& frame, const GBuffer* gbuffer, int64_t frame_number, double time,
                    const gl::RenderTarget* target) {
    gl::Uniforms uniforms{{"frame", &frame}};
    if (gbuffer != nullptr) uniforms.push_back({"static_light", &gbuffer->static_light});
    if (const std::shared_ptr<const LinearImage> image = parameters_.plate_at(time)) {
        if (std::exchange(plate_image_, image) != image) plate_texture_ = gl::Texture::from_image(*image);
        uniforms = uniforms + parameters_.plate_placement(image->size) + gl::Uniforms{{"plate", &*plate_texture_}};
    }
    if (bloom_) uniforms = uniforms + bloom_->blur(frame);
    if (target != nullptr && srgb8_)
        return srgb8_->pass.draw(*target, uniforms + parameters_.uniforms(srgb8_->format, frame_number, time));
    for (std::optional<Output>* entry : {&srgb8_, &srgb16_, &linear_}) {
        if (!*entry) continue;
        Output& output = **entry;
        output.pass.draw(output.target, uniforms + parameters_.uniforms(output.format, frame_number, time));
        output.readback.start();
    }
}

void PostPass::read(Frame& frame) {
    const auto read_output = [](std::optional<Output>& output, Size& size, auto& items, size_t items_per_pixel) {
        if (!output) return;
        size = output->target.framebuffer.size();
        items.resize(items_per_pixel * size.area());
        output->readback.finish(std::as_writable_bytes(std::span(items)));
    };
    read_output(srgb8_, frame.srgb8.size, frame.srgb8.rgba, 4);
    read_output(srgb16_, frame.srgb16.size, frame.srgb16.rgba, 4);
    read_output(linear_, frame.linear.size, frame.linear.pixels, 1);
}

}  // namespace plume
