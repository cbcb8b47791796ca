#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "gl/handle.h"

namespace plume::gl {

enum class Scalar { float32, uint32, uint16 };

/// One input of a vertex shader. Attributes are interleaved without padding, in the order of their locations.
struct Attribute {
    int count;
    Scalar scalar = Scalar::float32;
};

/// How often the attributes advance.
enum class Record {
    triangle_corner,  ///< A triangle list.
    quad,  ///< Instanced triangle strips of four vertices.
};

/// A vertex array with its vertex buffer and, optionally, an index buffer.
class Mesh {
public:
    Mesh(std::initializer_list<Attribute> attributes, Record record);
    /// Three vertices without attributes, for shaders/fullscreen.vert.
    static Mesh screen();

    void fill(std::span<const std::byte> records);
    /// An indexed triangle list.
    void fill(std::span<const std::byte> records, std::span<const uint32_t> indices);
    bool empty() const { return count_ == 0; }
    /// Issues the GL draw command. Use `gl::draw`, which sets the state first.
    void submit() const;

private:
    Handle array_;
    Handle buffer_;
    std::optional<Handle> indices_;
    Record record_;
    size_t stride_ = 0;
    size_t count_ = 0;
};

}  // namespace plume::gl
