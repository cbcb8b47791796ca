#pragma once

#include <map>
#include <vector>

#include "preview/player/display_frame.h"

namespace plume::preview {

/// The frames that have been drawn of one scene, view and size, within a budget of memory.
class FrameCache {
public:
    struct Entry {
        DisplayFramePointer frame;
        bool is_exact = false;
        double resolution_scale = 1;
        uint32_t decimation = 1;
        size_t particles = 0;
    };

    explicit FrameCache(size_t max_bytes) : max_bytes_(max_bytes) {}

    /// Where playback started. Once the cache is full, it keeps the frames that come soonest from there, round the end
    /// of the clip. Keeping the latest instead would lose each frame just before a loop came back to it.
    void set_start(int64_t frame) { start_ = frame; }

    void insert(int64_t number, Entry entry);
    /// Whether `insert` would keep a frame like those that it has.
    bool has_room_for(int64_t number) const;
    /// Null if it is not there.
    const Entry* find(int64_t number) const;
    void clear();

    size_t bytes() const { return bytes_; }
    /// Runs of frames, each from its first up to, but not including, its second.
    std::vector<std::pair<int64_t, int64_t>> ranges() const;

private:
    std::map<int64_t, Entry>::const_iterator needed_last() const;

    size_t max_bytes_;
    size_t bytes_ = 0;
    int64_t start_ = 0;
    std::map<int64_t, Entry> entries_;
};

}  // namespace plume::preview
