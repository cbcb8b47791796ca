#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace plume {

/// Frames `first` to `last`, inclusive. Empty if `last == first - 1`.
struct FrameRange {
    int64_t first = 0;
    int64_t last = 0;

    int64_t count() const { return last - first + 1; }
    bool contains(int64_t frame) const { return first <= frame && frame <= last; }
};

/// A range with some frames left out, such as those that --resume finds on disk.
struct FrameSet : FrameRange {
    std::vector<int64_t> gaps;  ///< Sorted, and inside the range.

    int64_t count() const { return FrameRange::count() - std::ssize(gaps); }
    bool contains(int64_t frame) const { return FrameRange::contains(frame) && !is_gap(frame); }
    /// Returns a frame beyond `last` if no member is left.
    int64_t from(int64_t frame) const {
        while (is_gap(frame)) ++frame;
        return frame;
    }
    bool is_gap(int64_t frame) const { return std::binary_search(gaps.begin(), gaps.end(), frame); }
};

}  // namespace plume
