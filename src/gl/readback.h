#pragma once

#include "gl/framebuffer.h"

namespace plume::gl {

/// Reads frames back from a framebuffer, first in, first out.
class Readback {
public:
    /// `format` is that of `source` and of the pixels read: `rgba8`, `rgba16` or `rgba32f`. With `use_pbos`, a GPU
    /// copies each frame into a pixel buffer object while it draws the next; in software GL that only adds a copy.
    Readback(const Framebuffer& source, Format format, bool use_pbos);

    static size_t frames_in_flight(bool use_pbos) { return use_pbos ? 2 : 1; }
    /// Queues a read of what has just been drawn.
    void start();
    /// Waits for the oldest queued frame. `pixels` must be exactly the size of one.
    void finish(std::span<std::byte> pixels);

private:
    size_t frame_bytes() const;
    void read_pixels(void* pixels) const;

    const Framebuffer& source_;
    Format format_;
    std::vector<Handle> pbos_;
    size_t started_ = 0;
    size_t finished_ = 0;
};

/// One copy of an `rgba16f` or `rgba32f` texture, which the device makes while the CPU goes on.
class Download {
public:
    explicit Download(const Texture& texture);

    /// Waits for the copy, and gives `pixels` an item for each.
    template <class Pixels>
    void finish(Pixels& pixels) const {
        pixels.resize(pixel_count_);
        buffer_.download(std::as_writable_bytes(std::span(pixels)));
    }

private:
    Buffer buffer_;
    size_t pixel_count_;
};

}  // namespace plume::gl
