#include "gl/readback.h"

#include <glad/gl.h>

#include <cassert>

namespace plume::gl {

Readback::Readback(const Framebuffer& source, Format format, bool use_pbos) : source_(source), format_(format) {
    for (int index = 0; use_pbos && index < 2; ++index) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, pbos_.emplace_back(make_buffer()).name());
        glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(frame_bytes()), nullptr, GL_STREAM_READ);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

size_t Readback::frame_bytes() const {
    return source_.size().area() * (format_ == Format::rgba8 ? 4 : format_ == Format::rgba16 ? 8 : 16);
}

void Readback::read_pixels(void* pixels) const {
    source_.bind();
    const GLenum type = format_ == Format::rgba8    ? GL_UNSIGNED_BYTE
                        : format_ == Format::rgba16 ? GL_UNSIGNED_SHORT
                                                    : GL_FLOAT;
    glReadPixels(0, 0, source_.size().width, source_.size().height, GL_RGBA, type, pixels);
}

void Readback::start() {
    assert(started_ - finished_ < frames_in_flight(!pbos_.empty()));
    if (!pbos_.empty()) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, pbos_[started_ % pbos_.size()].name());
        read_pixels(nullptr);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    glFlush();
    ++started_;
}

void Readback::finish(std::span<std::byte> pixels) {
    assert(finished_ < started_ && pixels.size() == frame_bytes());
    if (pbos_.empty()) {
        read_pixels(pixels.data());
    } else {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, pbos_[finished_ % pbos_.size()].name());
        glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, static_cast<GLsizeiptr>(pixels.size()), pixels.data());
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    ++finished_;
    check_errors("draw a frame");
}

Download::Download(const Texture& texture) : pixel_count_(texture.size().area()) {
    const bool is_half = texture.format() == Format::rgba16f;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(pixel_count_ * (is_half ? 8 : 16)), nullptr,
                 GL_STREAM_READ);
    texture.bind();
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, is_half ? GL_HALF_FLOAT : GL_FLOAT, nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    check_errors("copy a texture");
}

}  // namespace plume::gl
