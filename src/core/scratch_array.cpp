#include "core/scratch_array.h"

#include <sys/mman.h>

#include <memory>
#include <mutex>
#include <new>

#include "core/large_array.h"
#include "core/memory.h"

namespace plume {
namespace {

using detail::huge_page_size;

/// The huge pages of freed arrays. A new array takes them by `mremap`, which moves a page to another address without
/// touching it. So the pool cannot fragment, and the kernel need not fault and clear each page in every frame.
class PagePool {
public:
    static PagePool& instance() {
        static auto* const pool = new PagePool;  // never destroyed, since a static array may be freed later
        return *pool;
    }

    void put(std::byte* memory, size_t bytes) {
        const std::lock_guard lock(mutex_);
        for (size_t offset = 0; offset < bytes; offset += huge_page_size) pages_.push_back(memory + offset);
    }

    /// Backs the start of a mapping with as many pages as there are, and returns their size.
    size_t move_into(std::byte* memory, size_t bytes) {
        const std::lock_guard lock(mutex_);
        size_t moved = 0;
        for (; moved < bytes && !pages_.empty(); moved += huge_page_size, pages_.pop_back()) {
            if (mremap(pages_.back(), huge_page_size, huge_page_size, MREMAP_MAYMOVE | MREMAP_FIXED, memory + moved) ==
                MAP_FAILED)
                throw std::bad_alloc();
        }
        return moved;
    }

    void trim() {
        const std::lock_guard lock(mutex_);
        for (; !pages_.empty(); pages_.pop_back()) munmap(pages_.back(), huge_page_size);
    }

private:
    std::mutex mutex_;
    std::vector<std::byte*> pages_;
};

bool is_pooled(size_t bytes) {
    return bytes >= huge_page_size / 2;
}

size_t in_whole_pages(size_t bytes) {
    return (bytes + huge_page_size - 1) / huge_page_size * huge_page_size;
}

std::byte* map_huge_pages(size_t bytes) {
    size_t space = bytes + huge_page_size;
    void* const mapping = mmap(nullptr, space, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    void* aligned = mapping;
    auto* const memory = static_cast<std::byte*>(std::align(huge_page_size, bytes, aligned, space));
    if (aligned != mapping) munmap(mapping, bytes + huge_page_size - space);
    munmap(memory + bytes, space - bytes);
    madvise(memory, bytes, MADV_HUGEPAGE);  // only a hint, so failing does no harm
    return memory;
}

}  // namespace

void* detail::allocate_scratch(size_t bytes) {
    if (!is_pooled(bytes)) return allocate_large(bytes);
    bytes = in_whole_pages(bytes);
    const auto unmap = [bytes](std::byte* pages) { munmap(pages, bytes); };
    std::unique_ptr<std::byte, decltype(unmap)> memory(map_huge_pages(bytes), unmap);
    require_memory(bytes - PagePool::instance().move_into(memory.get(), bytes));
    return memory.release();
}

void detail::free_scratch(void* memory, size_t bytes) {
    if (!is_pooled(bytes)) return free_large(memory, bytes);
    PagePool::instance().put(static_cast<std::byte*>(memory), in_whole_pages(bytes));
}

void trim_scratch_pool() {
    PagePool::instance().trim();
}

}  // namespace plume
