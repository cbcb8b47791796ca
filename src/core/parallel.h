#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

namespace plume {

/// Limits the number of threads that work at once, for the lifetime of this object.
class ThreadLimit {
public:
    /// 0 means one for each core.
    explicit ThreadLimit(int threads);
    ~ThreadLimit();
    ThreadLimit(const ThreadLimit&) = delete;
    ThreadLimit& operator=(const ThreadLimit&) = delete;

private:
    struct Control;
    std::unique_ptr<Control> control_;
};

int thread_count();

namespace detail {
void parallel_for(size_t count, const void* body, void (*call)(const void* body, size_t index));
}

/// Calls `body(0)` to `body(count - 1)` in any order, on all threads, without allocating.
template <class Body>
void parallel_for(size_t count, const Body& body) {
    detail::parallel_for(count, &body,
                         [](const void* erased, size_t index) { (*static_cast<const Body*>(erased))(index); });
}

/// Enough chunks to keep all threads busy, but none with much fewer than `min_items`.
inline size_t chunk_count(size_t items, size_t min_items) {
    return std::clamp<size_t>(items / min_items, 1, 2 * static_cast<size_t>(thread_count()));
}

/// Splits `items` evenly, and calls `body(chunk, begin, end)` for each chunk as `parallel_for` does.
template <class Body>
void parallel_chunks(size_t items, size_t chunks, const Body& body) {
    parallel_for(chunks, [&](size_t chunk) { body(chunk, items * chunk / chunks, items * (chunk + 1) / chunks); });
}

/// Runs `on_this_thread` on the caller, which may own a GL context, while the thread pool runs `on_pool`. Waits for
/// both, and rethrows an exception from either.
void run_concurrently(const std::function<void()>& on_this_thread, const std::function<void()>& on_pool);

}  // namespace plume
