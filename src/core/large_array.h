#pragma once

#include <cstddef>
#include <vector>

namespace plume {

namespace detail {
inline constexpr size_t huge_page_size = size_t{1} << 21;

void* allocate_large(size_t bytes);
void free_large(void* memory, size_t bytes);
}  // namespace detail

/// Requests transparent huge pages for large allocations, so that random access over megabytes does not thrash the TLB.
template <class Item>
struct HugePageAllocator {
    using value_type = Item;

    HugePageAllocator() = default;
    template <class Other>
    explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

    Item* allocate(size_t count) { return static_cast<Item*>(detail::allocate_large(count * sizeof(Item))); }
    void deallocate(Item* items, size_t count) { detail::free_large(items, count * sizeof(Item)); }
    bool operator==(const HugePageAllocator&) const = default;
};

/// A vector for bulk data, aligned to at least a cache line.
template <class Item>
using LargeArray = std::vector<Item, HugePageAllocator<Item>>;

/// Grows to at least `count` items and may discard the contents, which avoids `resize`'s copy and capacity doubling.
template <class Item>
void grow_discarding(LargeArray<Item>& items, size_t count) {
    if (items.size() >= count) return;
    if (items.capacity() < count) {
        items = LargeArray<Item>();
        items.reserve(count + count / 4);
    }
    items.resize(count);
}

}  // namespace plume
