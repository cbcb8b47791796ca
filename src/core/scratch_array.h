#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

#include "core/parallel.h"

namespace plume {

namespace detail {
void* allocate_scratch(size_t bytes);
void free_scratch(void* memory, size_t bytes);
}  // namespace detail

template <class Item>
struct ScratchAllocator {
    using value_type = Item;

    ScratchAllocator() = default;
    template <class Other>
    explicit ScratchAllocator(const ScratchAllocator<Other>& /*other*/) {}

    Item* allocate(size_t count) { return static_cast<Item*>(detail::allocate_scratch(count * sizeof(Item))); }
    void deallocate(Item* items, size_t count) { detail::free_scratch(items, count * sizeof(Item)); }
    /// Default initialization, which leaves plain data as it is.
    void construct(Item* item) { ::new (static_cast<void*>(item)) Item; }
    bool operator==(const ScratchAllocator&) const = default;
};

/// A vector for what one stage of a frame hands to the next. Its pages come from a pool and go back to it, so stages
/// that are not alive together share memory, as transient resources do in a frame graph. **New items are not
/// initialized.**
template <class Item>
using ScratchArray = std::vector<Item, ScratchAllocator<Item>>;

/// Returns the arrays' pages to the pool.
template <class... Items>
void release(ScratchArray<Items>&... arrays) {
    ((arrays = ScratchArray<Items>()), ...);
}

/// Gives the array `count` items, of any value. It never holds the old and the new ones at once.
template <class Item>
void resize_discarding(ScratchArray<Item>& items, size_t count) {
    if (count > items.capacity()) release(items);
    items.resize(count);
}

/// `item_at(0)` to `item_at(count - 1)`, computed on all threads.
template <class ItemAt>
auto parallel_generate(size_t count, const ItemAt& item_at) {
    ScratchArray<decltype(item_at(size_t{0}))> items(count);
    parallel_items(count, [&](size_t index) { items[index] = item_at(index); });
    return items;
}

template <class Items, class Convert>
auto parallel_transform(const Items& items, const Convert& convert) {
    return parallel_generate(std::size(items), [&](size_t index) { return convert(items[index]); });
}

template <class Items>
auto parallel_copy(const Items& items) {
    return parallel_transform(items, [](const auto& item) { return item; });
}

/// Gives the system the pages that are in the pool.
void trim_scratch_pool();

}  // namespace plume
