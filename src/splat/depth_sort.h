#pragma once

#include <array>
#include <span>

#include "splat/splat.h"

namespace plume {

/// Sets `order` to the rows whose box is not empty, as they come.
void list_visible(std::span<const PixelBox> boxes, std::vector<uint32_t>& order);

/// A parallel least-significant-digit radix sort of splats by depth. Keeps its buffers from frame to frame.
class DepthSort {
public:
    /// Sets `order` to the rows whose box is not empty, by ascending key. Among equal keys the later row comes first,
    /// so it is drawn on top.
    void sort(std::span<const uint32_t> keys, std::span<const PixelBox> boxes, std::vector<uint32_t>& order);

private:
    static constexpr int digit_bits = 11;
    using Histogram = std::array<uint32_t, 1 << digit_bits>;

    template <class Read, class Write>
    size_t radix_pass(size_t count, int shift, const Read& read, const Write& write);

    std::vector<Histogram> histograms_;
    /// Ping-pong buffers. An entry has the key in its upper 32 bits and the row in its lower.
    std::array<LargeArray<uint64_t>, 2> entries_;
};

}  // namespace plume
