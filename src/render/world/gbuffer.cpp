#include "render/world/gbuffer.h"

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

gl::Uniforms GBuffer::uniforms() const {
    return {{"static_light", &static_light},
            {"sun_light", &sun_light},
            {"albedo", &albedo},
            {"normal", &normal},
            {"depths", &depths},
            {"glass", &glass}};
}

}  // namespace plume
