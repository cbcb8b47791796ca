#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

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

/// As `parallel_for`, for a body that takes only nanoseconds, such as one pixel's.
template <class Body>
void parallel_items(size_t count, const Body& body) {
    parallel_chunks(count, chunk_count(count, 4096), [&](size_t /*chunk*/, size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) body(index);
    });
}

/// Merges `value_at(0)` to `value_at(count - 1)`. The grouping depends on the number of threads, so `merge` must be
/// exactly associative, as a minimum is and a sum of floats is not.
template <class Value, class ValueAt, class Merge>
Value parallel_reduce(size_t count, const Value& identity, const ValueAt& value_at, const Merge& merge) {
    std::vector<Value> parts(chunk_count(count, 4096), identity);
    parallel_chunks(count, parts.size(), [&](size_t chunk, size_t begin, size_t end) {
        Value part = identity;
        for (size_t index = begin; index < end; ++index) part = merge(part, value_at(index));
        parts[chunk] = part;
    });
    return std::accumulate(parts.begin(), parts.end(), identity, merge);
}

/// Runs `on_this_thread` on the caller, which may own a GL context, while the thread pool runs `on_pool`. Waits for
/// both, and rethrows an exception from either.
void run_concurrently(const std::function<void()>& on_this_thread, const std::function<void()>& on_pool);

}  // namespace plume
