#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "gl/handle.h"

namespace plume::gl {

enum class ComponentType { float32, uint32, uint16 };

/// One input of a vertex shader. Attributes are interleaved without padding, in the order of their locations.
struct VertexAttribute {
    int components;
    ComponentType component_type = ComponentType::float32;
};

/// How often the attributes advance.
enum class InputRate {
    per_vertex,  ///< A triangle list.
    per_quad,    ///< Instanced triangle strips of four vertices.
};

/// A vertex array with its vertex buffer and, optionally, an index buffer.
class Mesh {
public:
    Mesh(std::initializer_list<VertexAttribute> attributes, InputRate rate);
    /// Three vertices without attributes, for shaders/fullscreen.vert.
    static Mesh fullscreen_triangle();

    void upload(std::span<const std::byte> vertex_data);
    /// An indexed triangle list.
    void upload(std::span<const std::byte> vertex_data, std::span<const uint32_t> indices);
    bool empty() const { return count_ == 0; }
    /// Issues the GL draw command. Use `gl::draw`, which sets the state first.
    void submit(size_t instances) const;

private:
    Handle vertex_array_;
    Handle vertex_buffer_;
    std::optional<Handle> index_buffer_;
    InputRate rate_;
    size_t stride_ = 0;
    size_t count_ = 0;
};

}  // namespace plume::gl
