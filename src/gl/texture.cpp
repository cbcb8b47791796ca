#include "gl/texture.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "core/errors.h"
#include "core/image/downsample.h"
#include "core/large_array.h"

namespace plume::gl {
namespace {

GLint query_limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GLint internal_format(Format format) {
    constexpr std::array<GLint, 9> internal_formats{
        GL_RGBA8, GL_RGBA16,  GL_RGBA16F, GL_RGBA32F, GL_R32UI, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT32F,
        GL_R32F,  GL_RGBA32UI};
    return internal_formats[static_cast<size_t>(format)];
}

bool is_integer(Format format) {
    return format == Format::r32ui;
}

GLenum pixel_format(Format format) {
    if (is_integer(format)) return GL_RGBA_INTEGER;
    return format == Format::depth16 || format == Format::depth32f ? GL_DEPTH_COMPONENT : GL_RGBA;
}

void set_sampler(GLenum target, SamplerMode sampler) {
    const GLint filter = sampler == SamplerMode::nearest ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                    sampler == SamplerMode::repeat_mipmapped ? GL_LINEAR_MIPMAP_LINEAR : filter);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        glTexParameteri(target, axis, sampler == SamplerMode::repeat_mipmapped ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
    if (sampler == SamplerMode::shadow) glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

}  // namespace

Texture::Texture(unsigned target, Size size) : handle_(make_texture()), target_(target), size_(size) {
    bind();
}

Texture::Texture(Size size, Format format, SamplerMode sampler) : Texture(GL_TEXTURE_2D, size) {
    format_ = format;
    if (const GLint limit = query_limit(GL_MAX_TEXTURE_SIZE); size.width > limit || size.height > limit) {
        throw MachineError(fmt::format("a frame of {}x{} is too large for this OpenGL driver, whose limit is {} a side",
                                       size.width, size.height, limit));
    }
    glTexImage2D(target_, 0, internal_format(format), size.width, size.height, 0, pixel_format(format),
                 is_integer(format) ? GL_UNSIGNED_INT : GL_FLOAT, nullptr);
    set_sampler(target_, sampler);
    check_errors(fmt::format("allocate a texture of {}x{}", size.width, size.height).c_str());
}

Texture Texture::array(Size size, int layers, Format format, SamplerMode sampler) {
    Texture texture(GL_TEXTURE_2D_ARRAY, size);
    glTexImage3D(texture.target_, 0, internal_format(format), size.width, size.height, layers, 0, pixel_format(format),
                 GL_FLOAT, nullptr);
    set_sampler(texture.target_, sampler);
    check_errors("allocate an array texture");
    return texture;
}

Texture Texture::volume(glm::ivec3 size, Format format) {
    Texture texture(GL_TEXTURE_3D, {size.x, size.y});
    texture.format_ = format;
    glTexImage3D(texture.target_, 0, internal_format(format), size.x, size.y, size.z, 0, pixel_format(format), GL_FLOAT,
                 nullptr);
    set_sampler(texture.target_, SamplerMode::linear);
    check_errors("allocate a 3D texture");
    return texture;
}

int Texture::max_volume_side() {
    return query_limit(GL_MAX_3D_TEXTURE_SIZE);
}

Texture Texture::uint_buffer(std::span<const uint32_t> values) {
    if (const auto limit = static_cast<size_t>(query_limit(GL_MAX_TEXTURE_BUFFER_SIZE)); values.size() > limit) {
        throw MachineError(fmt::format("the textures take {} MB, and this OpenGL driver holds {}; use --splatter cpu",
                                       values.size_bytes() >> 20, limit * sizeof(uint32_t) >> 20));
    }
    Texture texture(GL_TEXTURE_BUFFER, {});
    glBindBuffer(GL_TEXTURE_BUFFER, texture.buffer_.emplace(make_buffer()).name());
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(values.size_bytes()), values.data(), GL_STATIC_DRAW);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, texture.buffer_->name());
    check_errors("allocate the texture atlas");
    return texture;
}

Texture Texture::view_of(const Buffer& buffer, Format format, size_t texels) {
    if (const auto limit = static_cast<size_t>(query_limit(GL_MAX_TEXTURE_BUFFER_SIZE)); texels > limit) {
        throw MachineError(
            fmt::format("the frame needs a buffer of {} texels, and this OpenGL driver holds {}; use --splatter cpu",
                        texels, limit));
    }
    Texture texture(GL_TEXTURE_BUFFER, {});
    texture.format_ = format;
    glTexBuffer(GL_TEXTURE_BUFFER, internal_format(format), buffer.name());
    return texture;
}

Texture Texture::from_image(const LinearImage& image) {
    if (std::max(image.size.width, image.size.height) > query_limit(GL_MAX_TEXTURE_SIZE))
        return from_image(downsample_2x(image));
    Texture texture(image.size, Format::rgba16f, SamplerMode::repeat_mipmapped);
    // The sun in a panorama may be past the range of half floats.
    constexpr float max_half = 65504;
    if (std::ranges::any_of(image.pixels, [](const glm::vec4& texel) {
            return std::max({texel.r, texel.g, texel.b}) > max_half;
        })) {
        std::vector<glm::vec4> clamped = image.pixels;
        for (glm::vec4& texel : clamped) texel = glm::min(texel, max_half);
        texture.upload(clamped);
    } else {
        texture.upload(image.pixels);
    }
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

Texture Texture::from_levels(const Image& image, bool is_srgb, std::array<WrapMode, 2> wrap) {
    constexpr std::array<GLint, 3> wrap_modes{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    Texture texture(GL_TEXTURE_2D, image.size);
    glTexImage2D(texture.target_, 0, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image.size.width, image.size.height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
    set_sampler(texture.target_, SamplerMode::repeat_mipmapped);
    glTexParameteri(texture.target_, GL_TEXTURE_WRAP_S, wrap_modes[static_cast<size_t>(wrap[0])]);
    glTexParameteri(texture.target_, GL_TEXTURE_WRAP_T, wrap_modes[static_cast<size_t>(wrap[1])]);
    glGenerateMipmap(texture.target_);
    check_errors("allocate a model's texture");
    return texture;
}

void Texture::upload(std::span<const glm::vec4> pixels) {
    host_copy_.reset();
    bind();
    glTexSubImage2D(target_, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_FLOAT, pixels.data());
}

void Texture::upload(std::span<const std::array<uint16_t, 4>> half_floats) {
    host_copy_.reset();
    bind();
    glTexSubImage2D(target_, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_HALF_FLOAT, half_floats.data());
}

void Texture::upload_layers(int count, unsigned source) {
    bind();
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, source);
    glTexSubImage3D(target_, 0, 0, 0, 0, size_.width, size_.height, count, GL_RGBA, GL_HALF_FLOAT, nullptr);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

const HostTexture& Texture::host_copy() const {
    if (host_copy_) return *host_copy_;
    bind();
    const auto parameter = [this](GLenum name) {
        GLint value = 0;
        glGetTexParameteriv(target_, name, &value);
        return value;
    };
    const auto wrap_mode = [&](GLenum axis) {
        return parameter(axis) == GL_REPEAT          ? WrapMode::repeat
               : parameter(axis) == GL_CLAMP_TO_EDGE ? WrapMode::clamp
                                                     : WrapMode::mirror;
    };
    GLint format = 0;
    glGetTexLevelParameteriv(target_, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
    using Texel = HostTexture::Texel;
    const Texel texel = format == GL_RGBA8          ? Texel::rgba8
                        : format == GL_SRGB8_ALPHA8 ? Texel::srgb8
                        : format == GL_RGBA16F      ? Texel::rgba16f
                                                    : Texel::rgba32f;
    const size_t words = texel == Texel::rgba32f ? 4 : texel == Texel::rgba16f ? 2 : 1;
    host_copy_ =
        std::make_unique<HostTexture>(HostTexture{texel, {wrap_mode(GL_TEXTURE_WRAP_S), wrap_mode(GL_TEXTURE_WRAP_T)}});

    const bool has_mipmaps = parameter(GL_TEXTURE_MIN_FILTER) == GL_LINEAR_MIPMAP_LINEAR;
    for (Size size = size_;; size = {std::max(size.width / 2, 1), std::max(size.height / 2, 1)}) {
        const auto storage = std::make_shared<LargeArray<uint32_t>>(words * size.area());
        glGetTexImage(target_, static_cast<GLint>(host_copy_->levels.size()), GL_RGBA,
                      words == 4   ? GL_FLOAT
                      : words == 2 ? GL_HALF_FLOAT
                                   : GL_UNSIGNED_BYTE,
                      storage->data());
        host_copy_->levels.push_back({size, {storage, storage->data()}});
        if (!has_mipmaps || size.area() == 1) return *host_copy_;
    }
}

void Texture::bind_image(unsigned unit) const {
    glBindImageTexture(unit, name(), 0, target_ == GL_TEXTURE_3D ? GL_TRUE : GL_FALSE, 0, GL_READ_WRITE,
                       internal_format(format_));
}

void Texture::bind() const {
    glBindTexture(target_, name());
}

}  // namespace plume::gl
