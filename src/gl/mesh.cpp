#include "gl/mesh.h"

#include <glad/gl.h>

namespace plume::gl {
namespace {

size_t bytes_of(const Attribute& attribute) {
    return static_cast<size_t>(attribute.count) * (attribute.scalar == Scalar::uint16 ? 2 : 4);
}

}  // namespace

Mesh::Mesh(std::initializer_list<Attribute> attributes, Record record)
    : array_(make_vertex_array()), buffer_(make_buffer()), record_(record) {
    for (const Attribute& attribute : attributes) stride_ += bytes_of(attribute);
    glBindVertexArray(array_.name());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    const auto stride = static_cast<GLsizei>(stride_);
    GLuint location = 0;
    size_t offset = 0;
    for (const Attribute& attribute : attributes) {
        const auto* start = reinterpret_cast<const void*>(offset);
        if (attribute.scalar == Scalar::float32) {
            glVertexAttribPointer(location, attribute.count, GL_FLOAT, GL_FALSE, stride, start);
        } else {
            const GLenum type = attribute.scalar == Scalar::uint16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
            glVertexAttribIPointer(location, attribute.count, type, stride, start);
        }
        glVertexAttribDivisor(location, record == Record::quad ? 1 : 0);
        glEnableVertexAttribArray(location++);
        offset += bytes_of(attribute);
    }
}

Mesh Mesh::screen() {
    Mesh mesh({}, Record::triangle_corner);
    mesh.count_ = 3;
    return mesh;
}

void Mesh::fill(std::span<const std::byte> records) {
    count_ = records.size() / stride_;
    indices_.reset();
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(records.size()), records.data(), GL_DYNAMIC_DRAW);
    check_errors("allocate a mesh");
}

void Mesh::fill(std::span<const std::byte> records, std::span<const uint32_t> indices) {
    fill(records);
    count_ = indices.size();
    glBindVertexArray(array_.name());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.emplace(make_buffer()).name());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(indices.size_bytes()), indices.data(),
                 GL_DYNAMIC_DRAW);
    check_errors("allocate a mesh");
}

void Mesh::submit() const {
    glBindVertexArray(array_.name());
    if (record_ == Record::quad) {
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count_));
    } else if (indices_) {
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(count_), GL_UNSIGNED_INT, nullptr);
    } else {
        glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(count_));
    }
}

}  // namespace plume::gl
