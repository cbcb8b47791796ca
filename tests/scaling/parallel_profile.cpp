/// Replaces core/parallel.cpp. It runs every task on one thread, times each, and works out how long the run would take
/// if they were scheduled on PLUME_CORES cores. Memory bandwidth and the cost of scheduling are left out, so the
/// speed-up is an upper bound. The time of llvmpipe's own threads, which take a tile each, is spread over all cores.
/// At exit it prints lines of JSON: the loops that leave cores idle, by address, and then the totals.

#include <fmt/core.h>

#include <dlfcn.h>
#include <cstdlib>
#include <ctime>
#include <map>
#include <queue>
#include <utility>

#include "core/parallel.h"

namespace plume {
namespace {

double seconds_on(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// The processor time of this thread, which does not count its waits for llvmpipe's.
class ThreadClock {
public:
    double seconds() const { return seconds_on(CLOCK_THREAD_CPUTIME_ID) - start_; }
    void lap() { *this = {}; }

private:
    double start_ = seconds_on(CLOCK_THREAD_CPUTIME_ID);
};

struct Profile {
    int cores = std::getenv("PLUME_CORES") != nullptr ? std::atoi(std::getenv("PLUME_CORES")) : 16;

    double saved = 0;     ///< Seconds that the other cores would have taken off so far.
    double in_loops = 0;  ///< Seconds in outermost parallel loops.
    int depth = 0;
    /// By a loop's body: the seconds for which cores are idle in it, and in the serial code before it.
    std::map<const void*, std::pair<double, double>> idle;
    ThreadClock since_loop;

    ~Profile() {
        const double own = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        const double work = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        for (const auto& [body, seconds] : idle) {
            Dl_info program{};
            if (seconds.first + seconds.second < 0.002 * work || dladdr(body, &program) == 0) continue;
            fmt::print(stderr, "{{\"loop\": \"{:#x}\", \"imbalance\": {:.4f}, \"serial_before\": {:.4f}}}\n",
                       static_cast<const char*>(body) - static_cast<const char*>(program.dli_fbase), seconds.first,
                       seconds.second);
        }
        fmt::print(stderr, "{{\"cores\": {}, \"work\": {:.4f}, \"serial\": {:.4f}, \"scheduled\": {:.4f}}}\n", cores,
                   work, own - in_loops, own - saved + (work - own) / cores);
    }

    /// Runs a task, and returns how long it would take with all the cores to itself.
    template <class Task>
    double span_of(const Task& task) {
        const double saved_before = saved;
        const ThreadClock stopwatch;
        task();
        return stopwatch.seconds() - (std::exchange(saved, saved_before) - saved_before);
    }
} profile;

}  // namespace

struct ThreadLimit::Control {};
ThreadLimit::ThreadLimit(int /*threads*/) {}
ThreadLimit::~ThreadLimit() = default;

int thread_count() {
    return profile.cores;
}

void detail::parallel_for(size_t count, const void* body, void (*call)(const void*, size_t)) {
    const ThreadClock stopwatch;
    auto& [imbalance, serial_before] = profile.idle[reinterpret_cast<const void*>(call)];
    if (profile.depth++ == 0) serial_before += profile.since_loop.seconds();
    // List scheduling: each task goes to the core that is free first.
    std::priority_queue<double, std::vector<double>, std::greater<>> ends;
    double last_end = 0;
    for (size_t index = 0; index < count; ++index) {
        double start = 0;
        if (std::ssize(ends) == profile.cores) {
            start = ends.top();
            ends.pop();
        }
        const double end = start + profile.span_of([&] { call(body, index); });
        ends.push(end);
        last_end = std::max(last_end, end);
    }
    const double work = stopwatch.seconds();
    if (--profile.depth == 0) {
        profile.in_loops += work;
        imbalance += std::max(last_end - work / profile.cores, 0.0);
        profile.since_loop.lap();
    }
    profile.saved += work - std::max(last_end, work / profile.cores);
}

void run_concurrently(const std::function<void()>& on_this_thread, const std::function<void()>& on_pool) {
    const ThreadClock stopwatch;
    const double first = profile.span_of(on_this_thread);
    const double second = profile.span_of(on_pool);
    const double work = stopwatch.seconds();
    profile.saved += work - std::max({first, second, work / profile.cores});
}

}  // namespace plume
