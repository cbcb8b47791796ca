#pragma once

#include "gl/target.h"

namespace plume::gl {

/// Brings finished frames back from an 8-bit target, in the order in which they were started.
class Readback {
public:
    /// A GPU copies each frame into a buffer while it draws the next. For software GL that is only one copy more.
    Readback(const Target& source, Size size, bool buffered);

    size_t frames_in_flight() const { return buffers_.empty() ? 1 : buffers_.size(); }
    void start();
    void finish(Image& image);

private:
    void read_into(void* pixels) const;

    const Target& source_;
    Size size_;
    std::vector<Handle> buffers_;
    size_t started_ = 0;
    size_t finished_ = 0;
};

}  // namespace plume::gl
