#include "render/world/gbuffer.h"
#include "raster/cpu_gbuffer.h"

namespace plume {

GBuffer::GBuffer(Size size, bool with_glass)
    : has_glass(with_glass),
      static_light(size, gl::Format::rgba16f),
      sun_light(size, gl::Format::rgba16f),
      albedo(size, gl::Format::rgba16f),
      normal(size, gl::Format::rgba16f),
      depths(size, gl::Format::rgba32f),
      glass(has_glass ? size : Size{1, 1}, gl::Format::rgba16f) {
    framebuffer().clear_colors(glm::vec4(0));
}

gl::Framebuffer GBuffer::framebuffer(bool is_lit) const {
    return gl::Framebuffer({&static_light, is_lit ? nullptr : &sun_light, is_lit ? nullptr : &albedo,
                            is_lit ? nullptr : &normal, &depths, has_glass ? &glass : nullptr});
}

void GBuffer::download(CpuGBuffer& to) const {
    const auto read = [](const gl::Texture& texture, auto& pixels) {
        pixels.resize(texture.size().area());
        texture.download(pixels);
    };
    read(static_light, to.static_light);
    read(sun_light, to.sun_light);
    read(albedo, to.albedo);
    read(normal, to.normal);
    read(depths, to.depths);
    if (has_glass) read(glass, to.glass);
}

void GBuffer::upload(const CpuGBuffer& from) {
    static_light.upload(from.static_light);
    sun_light.upload(from.sun_light);
    albedo.upload(from.albedo);
    normal.upload(from.normal);
    depths.upload(from.depths);
    if (has_glass) glass.upload(from.glass);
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
