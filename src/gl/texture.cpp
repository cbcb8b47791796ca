#include "gl/texture.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "core/errors.h"
#include "core/halve.h"

namespace plume::gl {
namespace {

GLint limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GLint storage_of(Format format) {
    constexpr std::array<GLint, 7> storages{GL_RGBA8, GL_RGBA16,   GL_RGBA16F,           GL_RGBA32F,
                                            GL_R32UI, GL_RGBA32UI, GL_DEPTH_COMPONENT32F};
    return storages[static_cast<size_t>(format)];
}

bool holds_words(Format format) {
    return format == Format::r32ui || format == Format::rgba32ui;
}

GLenum channels_of(Format format) {
    if (holds_words(format)) return GL_RGBA_INTEGER;
    return format == Format::depth ? GL_DEPTH_COMPONENT : GL_RGBA;
}

void set_sampling(GLenum kind, Sampling sampling) {
    const GLint filter = sampling == Sampling::nearest ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, sampling == Sampling::tiled ? GL_LINEAR_MIPMAP_LINEAR : filter);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        glTexParameteri(kind, axis, sampling == Sampling::tiled ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
    if (sampling == Sampling::shadow) glTexParameteri(kind, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

}  // namespace

Texture::Texture(unsigned kind, Size size) : handle_(make_texture()), kind_(kind), size_(size) {
    bind();
}

Texture::Texture(Size size, Format format, Sampling sampling) : Texture(GL_TEXTURE_2D, size) {
    if (const GLint most = limit(GL_MAX_TEXTURE_SIZE); size.width > most || size.height > most) {
        throw MachineError(fmt::format("a frame of {}x{} is too large for this OpenGL driver, whose limit is {} a side",
                                       size.width, size.height, most));
    }
    glTexImage2D(kind_, 0, storage_of(format), size.width, size.height, 0, channels_of(format),
                 holds_words(format) ? GL_UNSIGNED_INT : GL_FLOAT, nullptr);
    set_sampling(kind_, sampling);
    check_errors(fmt::format("allocate a texture of {}x{}", size.width, size.height).c_str());
}

Texture Texture::samples(Size size, int count, Format format) {
    if (count == 1) return {size, format};
    Texture texture(GL_TEXTURE_2D_MULTISAMPLE, size);
    glTexImage2DMultisample(texture.kind_, count, storage_of(format), size.width, size.height, GL_TRUE);
    check_errors(fmt::format("allocate {} samples of a texture of {}x{}", count, size.width, size.height).c_str());
    return texture;
}

int Texture::most_samples() {
    return std::min(
        {limit(GL_MAX_COLOR_TEXTURE_SAMPLES), limit(GL_MAX_DEPTH_TEXTURE_SAMPLES), limit(GL_MAX_INTEGER_SAMPLES)});
}

Texture Texture::array(Size size, int layers, Format format, Sampling sampling) {
    Texture texture(GL_TEXTURE_2D_ARRAY, size);
    glTexImage3D(texture.kind_, 0, storage_of(format), size.width, size.height, layers, 0, channels_of(format),
                 GL_FLOAT, nullptr);
    set_sampling(texture.kind_, sampling);
    check_errors("allocate an array texture");
    return texture;
}

Texture Texture::volume(glm::ivec3 size, std::span<const float> values) {
    Texture texture(GL_TEXTURE_3D, {size.x, size.y});
    glTexImage3D(texture.kind_, 0, GL_R32F, size.x, size.y, size.z, 0, GL_RED, GL_FLOAT, values.data());
    set_sampling(texture.kind_, Sampling::linear);
    check_errors("allocate a 3D texture");
    return texture;
}

Texture Texture::words(std::span<const uint32_t> words) {
    if (const auto most = static_cast<size_t>(limit(GL_MAX_TEXTURE_BUFFER_SIZE)); words.size() > most) {
        throw MachineError(fmt::format("the textures take {} MB, and this OpenGL driver holds {}; use --splatter cpu",
                                       words.size_bytes() >> 20, most * sizeof(uint32_t) >> 20));
    }
    Texture texture(GL_TEXTURE_BUFFER, {});
    glBindBuffer(GL_TEXTURE_BUFFER, texture.buffer_.emplace(make_buffer()).name());
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(words.size_bytes()), words.data(), GL_STATIC_DRAW);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, texture.buffer_->name());
    check_errors("allocate the texture atlas");
    return texture;
}

Texture Texture::picture(const LinearImage& image) {
    if (std::max(image.size.width, image.size.height) > limit(GL_MAX_TEXTURE_SIZE)) return picture(halved(image));
    Texture texture(image.size, Format::rgba16f, Sampling::tiled);
    texture.upload(image.pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

void Texture::upload(std::span<const glm::vec4> pixels) {
    bind();
    glTexSubImage2D(kind_, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_FLOAT, pixels.data());
}

void Texture::upload(std::span<const std::array<uint16_t, 4>> half_floats) {
    bind();
    glTexSubImage2D(kind_, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_HALF_FLOAT, half_floats.data());
}

void Texture::download(std::span<glm::vec4> pixels) const {
    assert(pixels.size() >= size_.area());
    bind();
    glGetTexImage(kind_, 0, GL_RGBA, GL_FLOAT, pixels.data());
}

void Texture::download(std::span<std::array<uint16_t, 4>> half_floats) const {
    assert(half_floats.size() >= size_.area());
    bind();
    glGetTexImage(kind_, 0, GL_RGBA, GL_HALF_FLOAT, half_floats.data());
}

void Texture::bind() const {
    glBindTexture(kind_, name());
}

}  // namespace plume::gl
