#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace plume {

/// A small least-recently-used cache that many threads share.
template <class Item>
class RecentCache {
public:
    explicit RecentCache(size_t capacity) : capacity_(capacity) {}

    /// `make` runs under the lock, so it must not start parallel work.
    template <class Make>
    std::shared_ptr<const Item> get(int64_t key, const Make& make) const {
        const std::lock_guard lock(mutex_);
        auto found = std::ranges::find(entries_, key, &Entry::key);
        if (found == entries_.end()) {
            if (entries_.size() == capacity_) entries_.pop_back();
            found = entries_.insert(entries_.end(), {key, std::make_shared<const Item>(make())});
        }
        std::rotate(entries_.begin(), found, found + 1);
        return entries_.front().item;
    }

private:
    struct Entry {
        int64_t key;
        std::shared_ptr<const Item> item;
    };

    size_t capacity_;
    mutable std::mutex mutex_;
    mutable std::vector<Entry> entries_;  ///< The latest first.
};

}  // namespace plume
