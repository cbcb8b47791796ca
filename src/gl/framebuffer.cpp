#include "gl/framebuffer.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include "core/errors.h"

namespace plume::gl {
namespace {

void require_complete(Size size) {
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
    throw MachineError(fmt::format("OpenGL could not make a framebuffer of {}x{}", size.width, size.height));
}

}  // namespace

Framebuffer::Framebuffer(const std::vector<const Texture*>& colors, const Texture* depth)
    : handle_(make_framebuffer()), size_((depth != nullptr ? depth : colors.front())->size()) {
    bind();
    std::vector<GLenum> attachments;
    for (const Texture* color : colors) {
        attachments.push_back(color != nullptr ? GL_COLOR_ATTACHMENT0 + color_count_ : GL_NONE);
        if (color != nullptr) glFramebufferTexture(GL_FRAMEBUFFER, attachments.back(), color->name(), 0);
        ++color_count_;
    }
    if (depth != nullptr) glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth->name(), 0);
    glDrawBuffers(color_count_, attachments.data());
    if (attachments.empty()) glReadBuffer(GL_NONE);
    require_complete(size_);
}

Framebuffer::Framebuffer(const Texture& depth_array, int layer)
    : handle_(make_framebuffer()), size_(depth_array.size()) {
    bind();
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_array.name(), 0, layer);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    require_complete(size_);
}

void Framebuffer::clear_colors(const glm::vec4& value) const {
    bind();
    for (int index = 0; index < color_count_; ++index) glClearBufferfv(GL_COLOR, index, &value.x);
}

void Framebuffer::clear_uint_and_depth(Rect area) const {
    constexpr glm::uvec4 zero(0);
    bind();
    // Drivers clear a whole target about twice as fast, for each pixel.
    if (2 * Size{area.width(), area.height()}.area() < size_.area()) glEnable(GL_SCISSOR_TEST);
    glScissor(area.left, area.top, area.width(), area.height());
    glClearBufferuiv(GL_COLOR, 0, &zero.x);
    clear_depth();
    glDisable(GL_SCISSOR_TEST);
}

void Framebuffer::clear_depth() const {
    constexpr float far_depth = 1;
    bind();
    glDepthMask(GL_TRUE);
    glClearBufferfv(GL_DEPTH, 0, &far_depth);
}

void Framebuffer::copy_depth(const Framebuffer& source, Rect area) const {
    bind();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source.handle_.name());
    const auto [left, top, right, bottom] = area;
    glBlitFramebuffer(left, top, right, bottom, left, top, right, bottom, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
}

void Framebuffer::read_uint(Rect area, uint32_t* values, int stride) const {
    bind();
    glPixelStorei(GL_PACK_ROW_LENGTH, stride);
    glReadPixels(area.left, area.top, area.width(), area.height(), GL_RED_INTEGER, GL_UNSIGNED_INT, values);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    check_errors("read a framebuffer");
}

void Framebuffer::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, handle_.name());
    glViewport(0, 0, size_.width, size_.height);
}

}  // namespace plume::gl
