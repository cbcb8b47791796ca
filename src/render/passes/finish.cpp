#include "render/passes/finish.h"

#include "render/passes/world_layers.h"
#include "render/shaders.h"

namespace plume {
namespace {

/// Just under one level, so that black stays black and white stays white.
constexpr float dither_levels = 0.96F;

Switches finish_switches(const Staging& staging, gl::Format format) {
    const bool is_transparent = staging.matte.has_value();
    return {{"BLOOM", staging.post.bloom > 0},
            {"FILMIC", staging.post.tonemap == Tonemap::filmic},
            {"EXACT_SRGB", format == gl::Format::rgba16},
            {"LINEAR_OUTPUT", format == gl::Format::rgba32f},
            {"MATTE", is_transparent},
            {"MATTE_WORLD", is_transparent && staging.has_world()},
            {"STRAIGHT", is_transparent && staging.alpha == Alpha::straight},
            {"STRAIGHT_SRGB", is_transparent && staging.alpha == Alpha::straight_srgb}};
}

}  // namespace

FinishPass::Form::Form(const Staging& staging, gl::Format format, bool buffered)
    : levels(format == gl::Format::rgba8 ? 255 : 65535),
      pixels(staging.size, format),
      program(load_program("fullscreen.vert", "post.frag", finish_switches(staging, format))),
      readback(pixels.target, format, buffered) {}

FinishPass::FinishPass(const Staging& staging, FrameForms forms, bool buffered)
    : post_(staging.post), buffered_(buffered) {
    if (post_.bloom > 0) bloom_.emplace(staging.size);
    if (forms.bytes) bytes_.emplace(staging, gl::Format::rgba8, buffered);
    if (forms.words) words_.emplace(staging, gl::Format::rgba16, buffered);
    if (forms.light) light_.emplace(staging, gl::Format::rgba32f, buffered);
}

void FinishPass::draw(const gl::Texture& frame, const WorldLayers* world, int64_t number) {
    gl::Uniforms uniforms{{"frame", &frame},
                          {"bloom", static_cast<float>(post_.bloom)},
                          {"dither_phase", static_cast<float>(glm::fract(0.6180339887 * static_cast<double>(number)))}};
    if (world != nullptr) uniforms.push_back({"static_light", &world->steady});
    if (bloom_) uniforms = uniforms + bloom_->blur(frame);
    for (std::optional<Form>* each : {&bytes_, &words_, &light_}) {
        if (!*each) continue;
        Form& form = **each;
        const gl::Uniforms own{{"max_level", form.levels}, {"dither", post_.dither ? dither_levels / form.levels : 0.F}};
        gl::draw({form.pixels.target, form.program, screen_, uniforms + own});
        form.readback.start();
    }
}

void FinishPass::read(Frame& frame) {
    const auto fetch = [](std::optional<Form>& form, Size& size, auto& items, size_t items_in_pixel) {
        if (!form) return;
        size = form->pixels.target.size();
        items.resize(items_in_pixel * size.area());
        form->readback.finish(std::as_writable_bytes(std::span(items)));
    };
    fetch(bytes_, frame.bytes.size, frame.bytes.rgba, 4);
    fetch(words_, frame.words.size, frame.words.rgba, 4);
    fetch(light_, frame.light.size, frame.light.pixels, 1);
}

}  // namespace plume
