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
    std::vector<int64_t> skipped;  ///< Sorted, and inside the range.

    int64_t count() const { return FrameRange::count() - std::ssize(skipped); }
    bool contains(int64_t frame) const { return FrameRange::contains(frame) && !is_skipped(frame); }
    /// Returns a frame beyond `last` if no member is left.
    int64_t first_at_or_after(int64_t frame) const {
        while (is_skipped(frame)) ++frame;
        return frame;
    }
    bool is_skipped(int64_t frame) const { return std::binary_search(skipped.begin(), skipped.end(), frame); }
};

}  // namespace plume
