#include "preview/player/frame_cache.h"

namespace plume::preview {

std::map<int64_t, FrameCache::Entry>::const_iterator FrameCache::needed_last() const {
    const auto first = entries_.lower_bound(start_);
    return std::prev(first == entries_.begin() ? entries_.end() : first);
}

void FrameCache::insert(int64_t number, Entry entry) {
    if (const Entry* old = find(number)) bytes_ -= old->frame->bytes();
    bytes_ += entry.frame->bytes();
    entries_[number] = std::move(entry);
    while (bytes_ > max_bytes_) {
        bytes_ -= needed_last()->second.frame->bytes();
        entries_.erase(needed_last());
    }
}

bool FrameCache::has_room_for(int64_t number) const {
    if (entries_.empty() || bytes_ + bytes_ / entries_.size() <= max_bytes_) return true;
    const auto turn_of = [this](int64_t frame) { return std::pair(frame < start_, frame); };
    return turn_of(number) < turn_of(needed_last()->first);
}

const FrameCache::Entry* FrameCache::find(int64_t number) const {
    const auto found = entries_.find(number);
    return found != entries_.end() ? &found->second : nullptr;
}

void FrameCache::clear() {
    entries_.clear();
    bytes_ = 0;
}

std::vector<std::pair<int64_t, int64_t>> FrameCache::ranges() const {
    std::vector<std::pair<int64_t, int64_t>> runs;
    for (const auto& [number, entry] : entries_) {
        if (runs.empty() || runs.back().second != number) runs.emplace_back(number, number);
        ++runs.back().second;
    }
    return runs;
}

}  // namespace plume::preview
