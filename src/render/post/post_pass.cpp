#include "render/post/post_pass.h"

#include "core/image/footage.h"
#include "gl/context.h"
#include "render/shaders.h"
#include "render/world/gbuffer.h"

namespace plume {
namespace {

/// Just under one level, so that black stays black and white stays white.
constexpr float dither_levels = 0.96F;

ShaderDefines post_defines(const RenderScene& scene, gl::Format format) {
    const bool is_transparent = scene.matte.has_value();
    return {{"BLOOM", scene.post.bloom > 0},
            {"FILMIC", scene.post.tonemap == Tonemap::filmic},
            {"PHOTOGRAPHIC", scene.post.tonemap == Tonemap::photographic},
            {"EXACT_SRGB", format == gl::Format::rgba16},
            {"LINEAR_OUTPUT", format == gl::Format::rgba32f},
            {"MATTE", is_transparent},
            {"PLATE", scene.world.plate.has_value()},
            {"MATTE_WORLD", is_transparent && scene.has_world()},
            {"STRAIGHT", is_transparent && scene.alpha == AlphaMode::straight},
            {"STRAIGHT_SRGB", is_transparent && scene.alpha == AlphaMode::straight_srgb}};
}

}  // namespace

PostPass::Output::Output(const RenderScene& scene, gl::Format format, bool use_pbos)
    : max_level(format == gl::Format::rgba8 ? 255 : 65535),
      target(scene.size, format),
      program(load_program("fullscreen.vert", "post.frag", post_defines(scene, format))),
      readback(target.framebuffer, format, use_pbos) {}

PostPass::PostPass(const RenderScene& scene, PixelFormats formats)
    : post_(scene.post), plate_(scene.world.plate), fps_(scene.fps), use_pbos_(!gl::current_driver().is_software) {
    if (post_.bloom > 0) bloom_.emplace(scene.size);
    if (formats.srgb8) srgb8_.emplace(scene, gl::Format::rgba8, use_pbos_);
    if (formats.srgb16) srgb16_.emplace(scene, gl::Format::rgba16, use_pbos_);
    if (formats.linear) linear_.emplace(scene, gl::Format::rgba32f, use_pbos_);
}

/// The plate is fitted by its height, as the camera's field of view is.
gl::Uniforms PostPass::plate_uniforms(Size frame, double time) {
    const std::shared_ptr<const LinearImage> image =
        plate_->file.footage->frame_at(time - plate_->start, plate_->fps.value_or(fps_));
    if (std::exchange(plate_image_, image) != image) plate_texture_ = gl::Texture::from_image(*image);
    double width = static_cast<double>(image->size.width) * frame.height / image->size.height;
    if (std::abs(width - frame.width) <= 2) width = frame.width;  // sizes are rounded
    return {{"plate", &*plate_texture_},
            {"plate_uv_per_pixel", glm::vec2(1 / width, 1.0 / frame.height)},
            {"plate_left", static_cast<float>(0.5 * (frame.width - width))}};
}

void PostPass::draw(const gl::Texture& frame, const GBuffer* gbuffer, int64_t frame_number, double time) {
    gl::Uniforms uniforms{
        {"frame", &frame},
        {"remaining_gain", static_cast<float>(post_.remaining_gain(time))},
        {"bloom", static_cast<float>(post_.bloom)},
        {"dither_phase", static_cast<float>(glm::fract(0.6180339887 * static_cast<double>(frame_number)))}};
    if (gbuffer != nullptr) uniforms.push_back({"static_light", &gbuffer->static_light});
    if (plate_) uniforms = uniforms + plate_uniforms(frame.size(), time);
    if (bloom_) uniforms = uniforms + bloom_->blur(frame);
    for (std::optional<Output>* entry : {&srgb8_, &srgb16_, &linear_}) {
        if (!*entry) continue;
        Output& output = **entry;
        const gl::Uniforms output_uniforms{{"max_level", output.max_level},
                                           {"dither", post_.dither ? dither_levels / output.max_level : 0.F}};
        gl::draw({output.target.framebuffer, output.program, fullscreen_, uniforms + output_uniforms});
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
