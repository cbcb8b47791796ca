#include "core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "core/cores.h"

namespace plume {

struct ThreadLimit::Control {
    tbb::global_control limit;
};

ThreadLimit::ThreadLimit(int threads)
    : control_(new Control{
          {tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads > 0 ? threads : core_count())}}) {}

ThreadLimit::~ThreadLimit() = default;

int thread_count() {
    return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

void detail::parallel_for(size_t count, const void* body, void (*call)(const void*, size_t)) {
    tbb::parallel_for(size_t{0}, count, [=](size_t index) { call(body, index); });
}

void run_concurrently(const std::function<void()>& on_this_thread, const std::function<void()>& on_pool) {
    tbb::task_group group;
    group.run(on_pool);
    // Isolated, or a parallel loop inside `on_this_thread` could steal `on_pool` and stall behind it.
    group.run_and_wait([&] { tbb::this_task_arena::isolate(on_this_thread); });
}

}  // namespace plume
