#include "gl/mesh.h"

#include <glad/gl.h>

#include <cassert>

namespace plume::gl {
namespace {

size_t size_in_bytes(const VertexAttribute& attribute) {
    return static_cast<size_t>(attribute.components) * (attribute.component_type == ComponentType::uint16 ? 2 : 4);
}

}  // namespace

Mesh::Mesh(std::initializer_list<VertexAttribute> attributes, InputRate rate)
    : vertex_array_(make_vertex_array()), vertex_buffer_(make_buffer()), rate_(rate) {
    for (const VertexAttribute& attribute : attributes) stride_ += size_in_bytes(attribute);
    glBindVertexArray(vertex_array_.name());
    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer_.name());
    const auto stride = static_cast<GLsizei>(stride_);
    GLuint location = 0;
    size_t offset = 0;
    for (const VertexAttribute& attribute : attributes) {
        const auto* start = reinterpret_cast<const void*>(offset);
        if (attribute.component_type == ComponentType::float32) {
            glVertexAttribPointer(location, attribute.components, GL_FLOAT, GL_FALSE, stride, start);
        } else {
            const GLenum type = attribute.component_type == ComponentType::uint16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
            glVertexAttribIPointer(location, attribute.components, type, stride, start);
        }
        glVertexAttribDivisor(location, rate == InputRate::per_quad ? 1 : 0);
        glEnableVertexAttribArray(location++);
        offset += size_in_bytes(attribute);
    }
}

Mesh Mesh::fullscreen_triangle() {
    Mesh mesh({}, InputRate::per_vertex);
    mesh.count_ = 3;
    return mesh;
}

void Mesh::upload(std::span<const std::byte> vertex_data) {
    count_ = vertex_data.size() / stride_;
    index_buffer_.reset();
    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer_.name());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertex_data.size()), vertex_data.data(), GL_DYNAMIC_DRAW);
    check_errors("allocate a mesh");
}

void Mesh::upload(std::span<const std::byte> vertex_data, std::span<const uint32_t> indices) {
    upload(vertex_data);
    count_ = indices.size();
    glBindVertexArray(vertex_array_.name());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer_.emplace(make_buffer()).name());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(indices.size_bytes()), indices.data(),
                 GL_DYNAMIC_DRAW);
    check_errors("allocate a mesh");
}

void Mesh::submit(size_t instances) const {
    glBindVertexArray(vertex_array_.name());
    if (rate_ == InputRate::per_quad) {
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count_));
    } else if (instances != 1) {
        assert(!index_buffer_);
        glDrawArraysInstanced(GL_TRIANGLES, 0, static_cast<GLsizei>(count_), static_cast<GLsizei>(instances));
    } else if (index_buffer_) {
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(count_), GL_UNSIGNED_INT, nullptr);
    } else {
        glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(count_));
    }
}

}  // namespace plume::gl
