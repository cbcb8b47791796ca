#include "render/world/gbuffer.h"

#include <glm/gtc/packing.hpp>

#include "gl/readback.h"

namespace plume {

namespace {

/// From half floats.
template <class Packed>
ScratchArray<Packed> repack(const gl::Download& copy) {
    ScratchArray<uint64_t> texels;
    copy.finish(texels);
    return parallel_transform(texels, [](uint64_t texel) { return Packed::pack(glm::unpackHalf4x16(texel)); });
}

}  // namespace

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
        ScratchArray<glm::vec4> depth_texels;
        copies[0].finish(depth_texels);
        to.depths = parallel_transform(depth_texels, PackedDepths::pack);
        copies[1].finish(to.static_light);
        copies[2].finish(to.sun_light);
        to.albedo = repack<Rgb9e5>(copies[3]);
        to.normal = repack<PackedNormal>(copies[4]);
        if (copies.size() > 5) {
            copies[5].finish(to.glass);
            to.glass_depths = parallel_transform(depth_texels, [](const glm::vec4& texel) { return texel.w; });
        }
        return to;
    });
}

std::future<ScratchArray<PackedDepths>> GBuffer::download_depths() const {
    return std::async(std::launch::deferred, [copy = gl::Download(depths)] {
        ScratchArray<glm::vec4> texels;
        copy.finish(texels);
        return parallel_transform(texels, PackedDepths::pack);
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
