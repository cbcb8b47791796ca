#include "render/world/gbuffer.h"

#include "gl/readback.h"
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

std::future<CpuGBuffer> GBuffer::download() const {
    std::vector<gl::Download> copies;
    for (const gl::Texture* texture : {&depths, &static_light, &sun_light, &albedo, &normal})
        copies.emplace_back(*texture);
    if (has_glass) copies.emplace_back(glass);
    return std::async(std::launch::deferred, [copies = std::move(copies)] {
        CpuGBuffer to;
        copies[0].finish(to.depths);
        const std::array layers{&to.static_light, &to.sun_light, &to.albedo, &to.normal, &to.glass};
        for (size_t index = 1; index < copies.size(); ++index) copies[index].finish(*layers[index - 1]);
        return to;
    });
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
