#include "core/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

#include "core/errors.h"

namespace plume {
namespace {

TEST(Parallel, ChunksCoverEachItemOnce) {
    for (const size_t items : {0, 1, 1001}) {
        std::vector<std::atomic<int>> visits(items);
        parallel_chunks(items, chunk_count(items, 10), [&](size_t, size_t begin, size_t end) {
            for (size_t item = begin; item < end; ++item) ++visits[item];
        });
        for (const std::atomic<int>& count : visits) ASSERT_EQ(count, 1);
    }
}

TEST(Parallel, RunConcurrentlyKeepsTheCallersThreadAndRethrows) {
    for (const int threads : {1, 2}) {
        const ThreadLimit limit(threads);
        EXPECT_EQ(thread_count(), threads);
        for (int round = 0; round < 100; ++round) {
            std::thread::id caller_thread;
            bool ran_on_pool = false;
            run_concurrently([&] { caller_thread = std::this_thread::get_id(); }, [&] { ran_on_pool = true; });
            ASSERT_EQ(caller_thread, std::this_thread::get_id());
            ASSERT_TRUE(ran_on_pool);
        }
        EXPECT_THROW(run_concurrently([] {}, [] { throw InputError("too many"); }), InputError);
        EXPECT_THROW(run_concurrently([] { throw MachineError("no GL"); }, [] {}), MachineError);
    }
}

}  // namespace
}  // namespace plume
