#include "core/large_array.h"

#include <sys/mman.h>

#include <new>

#include "core/memory.h"

namespace plume::detail {
namespace {

constexpr size_t cache_line_size = 64;

size_t alignment_for(size_t bytes) {
    return bytes >= huge_page_size / 2 ? huge_page_size : cache_line_size;
}

}  // namespace

void* allocate_large(size_t bytes) {
    const size_t alignment = alignment_for(bytes);
    const size_t aligned_bytes = (bytes + alignment - 1) / alignment * alignment;
    require_memory(aligned_bytes);
    void* memory = ::operator new (aligned_bytes, std::align_val_t{alignment});
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page_size)
        madvise(memory, aligned_bytes, MADV_HUGEPAGE);  // only a hint, so failing does no harm
#endif
    return memory;
}

void free_large(void* memory, size_t bytes) {
    ::operator delete (memory, std::align_val_t{alignment_for(bytes)});
}

}  // namespace plume::detail
