#include "gl/buffer.h"

#include <fmt/core.h>
#include <glad/gl.h>
#include <algorithm>

#include "core/errors.h"

namespace plume::gl {

namespace {

/// GL has no empty ranges.
constexpr size_t min_buffer_bytes = 64;

size_t capacity_for(size_t bytes) {
    return std::max(bytes + bytes / 4, min_buffer_bytes);
}

}  // namespace

std::span<std::byte> StreamBuffer::map(size_t bytes) {
    const bool is_persistent = GLAD_GL_ARB_buffer_storage != 0;
    if (is_persistent && halves_[current_].buffer)
        halves_[current_].fence = {glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0),
                                   [](GLsync sync) { glDeleteSync(sync); }};
    current_ = 1 - current_;
    Half& half = halves_[current_];
    constexpr GLuint64 one_second = 1'000'000'000;
    while (half.fence && glClientWaitSync(static_cast<GLsync>(half.fence.get()), GL_SYNC_FLUSH_COMMANDS_BIT,
                                          one_second) == GL_TIMEOUT_EXPIRED)
        continue;
    if (is_persistent && half.buffer && half.capacity >= bytes) return {half.memory, bytes};

    half = {make_buffer(), capacity_for(bytes)};
    const auto size = static_cast<GLsizeiptr>(half.capacity);
    const GLbitfield access = GL_MAP_WRITE_BIT | (is_persistent ? GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT : 0);
    glBindBuffer(GL_COPY_READ_BUFFER, half.buffer->name());
    if (is_persistent) {
        glBufferStorage(GL_COPY_READ_BUFFER, size, nullptr, access | GL_CLIENT_STORAGE_BIT);
    } else {
        glBufferData(GL_COPY_READ_BUFFER, size, nullptr, GL_STREAM_DRAW);
    }
    half.memory = static_cast<std::byte*>(glMapBufferRange(GL_COPY_READ_BUFFER, 0, size, access));
    check_errors("map a buffer");
    return {half.memory, bytes};
}

unsigned StreamBuffer::unmap() {
    const GLuint name = halves_[current_].buffer->name();
    if (GLAD_GL_ARB_buffer_storage != 0) return name;
    glBindBuffer(GL_COPY_READ_BUFFER, name);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    return name;
}

void Buffer::resize(size_t bytes) {
    size_ = std::max(bytes, min_buffer_bytes);
    if (size_ <= capacity_) return;
    capacity_ = capacity_for(size_);
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(capacity_), nullptr, GL_DYNAMIC_COPY);
    if (GLAD_GL_VERSION_4_3 != 0) glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_block_bytes_);
    check_errors("allocate a buffer");
}

void Buffer::copy_from(unsigned source, size_t source_offset, size_t offset, size_t bytes) {
    if (bytes == 0) return;
    glBindBuffer(GL_COPY_READ_BUFFER, source);
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(source_offset),
                        static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes));
}

void Buffer::fill_with_zeros() {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, 0, static_cast<GLsizeiptr>(size_), GL_RED_INTEGER,
                         GL_UNSIGNED_INT, nullptr);
}

void Buffer::download(std::span<std::byte> bytes) const {
    glBindBuffer(GL_COPY_READ_BUFFER, name());
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

void Buffer::bind(unsigned binding) const {
    if (size_ > static_cast<size_t>(max_block_bytes_)) {
        throw MachineError(fmt::format(
            "the particles need a buffer of {} MB, and this OpenGL driver's limit is {}; use --splatter gl33 or cpu",
            size_ >> 20, max_block_bytes_ >> 20));
    }
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, name(), 0, static_cast<GLsizeiptr>(size_));
}

}  // namespace plume::gl
