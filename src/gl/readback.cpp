#include "gl/readback.h"

#include <glad/gl.h>

#include <cassert>

namespace plume::gl {

Readback::Readback(const Target& source, Size size, bool buffered) : source_(source), size_(size) {
    for (int index = 0; buffered && index < 2; ++index) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers_.emplace_back(make_buffer()).name());
        glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(4 * size.area()), nullptr, GL_STREAM_READ);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void Readback::read_into(void* pixels) const {
    source_.bind();
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void Readback::start() {
    assert(started_ - finished_ < frames_in_flight());
    if (!buffers_.empty()) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers_[started_ % buffers_.size()].name());
        read_into(nullptr);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    glFlush();
    ++started_;
}

void Readback::finish(Image& image) {
    assert(finished_ < started_);
    image.size = size_;
    image.rgba.resize(4 * size_.area());
    if (buffers_.empty()) {
        read_into(image.rgba.data());
    } else {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers_[finished_ % buffers_.size()].name());
        glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, static_cast<GLsizeiptr>(image.rgba.size()), image.rgba.data());
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    ++finished_;
    check_errors("draw a frame");
}

}  // namespace plume::gl
