#include "core/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

#include "core/errors.h"
#include "core/parallel_bin.h"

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

TEST(Parallel, ReducesEveryValue) {
    for (const size_t count : {0, 1, 100'001}) {
        const auto odd_number = [](size_t index) { return 2 * index + 1; };
        EXPECT_EQ(parallel_reduce(count, size_t{0}, odd_number, std::plus()), count * count);
    }
}

TEST(Parallel, BinsListTheirIndicesInOrder) {
    constexpr size_t count = 50'000;
    // Index n is in the bins below n % 4, so bin 3 stays empty.
    const auto bins_of = [](size_t index) { return std::pair(size_t{0}, index % 4); };
    for (const int threads : {1, 2}) {
        const ThreadLimit limit(threads);
        const std::vector bins = parallel_bin(count, 4, bins_of);
        ASSERT_EQ(bins.size(), 4);
        for (size_t bin = 0; bin < bins.size(); ++bin) {
            std::vector<uint32_t> expected;
            for (uint32_t index = 0; index < count; ++index) {
                if (index % 4 > bin) expected.push_back(index);
            }
            EXPECT_TRUE(std::ranges::equal(bins[bin], expected)) << bin;
        }
    }
    EXPECT_TRUE(parallel_bin(0, 1, bins_of).front().empty());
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
