#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "gl/handle.h"

namespace plume::gl {

/// Memory that the CPU fills each frame, for GL to copy from. It has two halves, so that filling one never waits for
/// the frame that was just sent. They stay mapped where the driver allows it.
class StreamBuffer {
public:
    /// Once for each frame. The memory is uncached, so write it in order and never read it.
    std::span<std::byte> map(size_t bytes);
    /// Ends the writing, and returns the GL name of the half that was written.
    unsigned unmap();

private:
    struct Half {
        std::optional<Handle> buffer;
        size_t capacity = 0;
        std::byte* memory = nullptr;
        std::shared_ptr<void> fence;  ///< Signalled when GL has read it.
    };

    std::array<Half, 2> halves_;
    size_t current_ = 0;
};

/// A shader storage buffer, in the device's memory.
class Buffer {
public:
    /// May discard the contents.
    void resize(size_t bytes);
    /// From a `StreamBuffer`, by its name.
    void copy_from(unsigned source, size_t source_offset, size_t offset, size_t bytes);
    void fill_with_zeros();

    /// Waits for the device.
    void download(std::span<std::byte> bytes) const;

    /// Throws MachineError if it is too large for a storage block.
    void bind(unsigned binding) const;
    unsigned name() const { return handle_.name(); }

private:
    Handle handle_ = make_buffer();
    size_t size_ = 0;
    size_t capacity_ = 0;
    int64_t max_block_bytes_ = 0;  ///< Asked only on allocation, since a query stalls a threaded driver.
};

}  // namespace plume::gl
