#include "core/scratch_array.h"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include "core/large_array.h"

namespace plume {
namespace {

constexpr size_t items_per_page = detail::huge_page_size / sizeof(uint32_t);

ScratchArray<uint32_t> counting_from(uint32_t first, size_t count) {
    return parallel_generate(count, [first](size_t index) { return static_cast<uint32_t>(first + index); });
}

bool counts_from(uint32_t first, const ScratchArray<uint32_t>& items) {
    return std::ranges::all_of(items, [&first](uint32_t item) { return item == first++; });
}

TEST(ScratchArray, ArraysOfAnySizeKeepTheirItemsWhileOthersComeAndGo) {
    const std::array sizes{size_t{0},      size_t{7},          items_per_page / 2 - 1, items_per_page / 2,
                           items_per_page, items_per_page + 1, 5 * items_per_page - 3};
    std::array<ScratchArray<uint32_t>, 3> arrays;
    std::array<uint32_t, 3> firsts{};
    for (uint32_t round = 0; round < 21; ++round) {
        firsts[round % 3] = round << 24;
        arrays[round % 3] = counting_from(firsts[round % 3], sizes[round % sizes.size()]);
        if (round % 8 == 7) trim_scratch_pool();
        for (size_t index = 0; index < arrays.size(); ++index) ASSERT_TRUE(counts_from(firsts[index], arrays[index]));
    }
}

TEST(ScratchArray, OneLargeArrayTakesThePagesOfSeveralSmallOnes) {
    trim_scratch_pool();
    std::vector<ScratchArray<uint32_t>> small;
    for (uint32_t mark = 1; mark <= 4; ++mark) small.emplace_back(items_per_page, mark);
    small.clear();

    // Pages from the system would hold zeros.
    const ScratchArray<uint32_t> large(4 * items_per_page);
    EXPECT_EQ(std::accumulate(large.begin(), large.end(), size_t{0}), (1 + 2 + 3 + 4) * items_per_page);
}

TEST(ScratchArray, TrimmingEmptiesThePool) {
    ScratchArray<uint32_t> items(2 * items_per_page, 1);
    release(items);
    EXPECT_EQ(items.capacity(), 0);
    trim_scratch_pool();
    items.resize(2 * items_per_page);
    EXPECT_EQ(std::ranges::count(items, 0), items.size());
}

TEST(ScratchArray, ThreadsShareThePool) {
    parallel_for(64, [](size_t task) {
        const auto first = static_cast<uint32_t>(task << 24);
        EXPECT_TRUE(counts_from(first, parallel_copy(counting_from(first, (1 + task % 3) * items_per_page))));
    });
}

}  // namespace
}  // namespace plume
