#include "render/world/gbuffer.h"
#include "raster/cpu_gbuffer.h"

namespace plume {

GBuffer::GBuffer(Size size)
    : static_light(size, gl::Format::rgba16f),
      sun_light(size, gl::Format::rgba16f),
      albedo(size, gl::Format::rgba16f),
      normal(size, gl::Format::rgba16f),
      depths(size, gl::Format::rgba32f),
      glass(size, gl::Format::rgba16f) {
    framebuffer().clear_colors(glm::vec4(0));
}

gl::Framebuffer GBuffer::framebuffer() const {
    return gl::Framebuffer({&static_light, config.has_smoke ? &sun_light : nullptr, config.has_fire ? &albedo : nullptr,
                            config.has_fire ? &normal : nullptr, &depths, config.has_glass ? &glass : nullptr});
}

void GBuffer::download(CpuGBuffer& to) const {
    const auto read = [](bool is_filled, const gl::Texture& texture, auto& pixels) {
        pixels.resize(is_filled ? CpuGBuffer::padded_pixel_count(texture.size()) : 0);
        if (is_filled) texture.download(pixels);
    };
    read(true, static_light, to.static_light);
    read(true, depths, to.depths);
    read(config.has_smoke, sun_light, to.sun_light);
    read(config.has_fire, albedo, to.albedo);
    read(config.has_fire, normal, to.normal);
    read(config.has_glass, glass, to.glass);
}

void GBuffer::upload(const CpuGBuffer& from) {
    const auto write = [](gl::Texture& texture, const auto& pixels) {
        if (!pixels.empty()) texture.upload(std::span(pixels).first(texture.size().area()));
    };
    write(static_light, from.static_light);
    write(depths, from.depths);
    write(sun_light, from.sun_light);
    write(albedo, from.albedo);
    write(normal, from.normal);
    write(glass, from.glass);
}

gl::Uniforms GBuffer::uniforms() const {
    return {{"static_light", &static_light},
            {"sun_light", &sun_light},
            {"albedo", &albedo},
            {"normal", &normal},
            {"depths", &depths},
            {"glass", &glass}};
}

}  // namespace plume
