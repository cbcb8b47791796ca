#pragma once

#include <memory>
#include <vector>

#include "gl/program.h"

namespace plume::gl {

/// Arrays that go one after another into a buffer texture, anew in each frame. Each starts at a whole texel, whose
/// index `add` and `reserve` return.
class TexelPool {
public:
    /// `r32ui` or `rgba32ui`.
    explicit TexelPool(Format format) : format_(format), texel_bytes_(format == Format::r32ui ? 4 : 16) {}

    void clear();

    /// For a shader to fill.
    int reserve(size_t texels);

    /// `items` must last until `send`.
    template <class Item>
    int add(std::span<const Item> items) {
        return add_bytes(std::as_bytes(items));
    }

    template <class Item, class Allocator>
    int add(std::vector<Item, Allocator>&& items) {
        const auto kept = std::make_shared<const std::vector<Item, Allocator>>(std::move(items));
        kept_.push_back(kept);
        return add(std::span(*kept));
    }

    /// Sizes the buffer, and streams the arrays into it. Throws MachineError if the driver cannot hold them.
    void send();

    /// Makes it one array, for a shader to fill.
    void allocate(size_t texels) {
        clear();
        reserve(texels);
        send();
    }

    size_t size() const { return texels_; }
    /// These are valid after `send`.
    ImageBinding image() const { return {texture()}; }
    const Texture* texture() const { return &*texture_; }
    Buffer& buffer() { return buffer_; }
    const Buffer& buffer() const { return buffer_; }

private:
    struct Part {
        size_t offset, stream_offset;
        std::span<const std::byte> bytes;
    };

    int add_bytes(std::span<const std::byte> bytes);

    Format format_;
    size_t texel_bytes_;
    size_t texels_ = 0;
    size_t stream_bytes_ = 0;
    std::vector<Part> parts_;
    std::vector<std::shared_ptr<const void>> kept_;

    StreamBuffer stream_;
    Buffer buffer_;
    std::optional<Texture> texture_;
    size_t viewed_texels_ = 0;
};

}  // namespace plume::gl
