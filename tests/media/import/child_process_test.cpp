#include "media/import/child_process.h"

#include <sys/mman.h>

#include <atomic>

#include "core/errors.h"
#include "support/files.h"

namespace plume {
namespace {

constexpr ChildLimits small_limits{.cpu_seconds = 1, .mebibytes = 64};

TEST(ChildProcess, HandsBackItsResultOrItsError) {
    const std::string bytes(1 << 20, 'a');
    EXPECT_TRUE(run_in_child_process([&] { return std::string(bytes); }, small_limits) == bytes);
    const auto refuse = []() -> std::string { throw InputError("the cause"); };
    EXPECT_EQ(thrown_message<InputError>([&] { run_in_child_process(refuse, small_limits); }), "the cause");
}

TEST(ChildProcess, IsHeldToItsLimits) {
    const auto spin = []() -> std::string {
        for (std::atomic<unsigned> turns;;) ++turns;
    };
    EXPECT_EQ(run_in_child_process(spin, small_limits), std::nullopt);
    EXPECT_EQ(run_in_child_process([]() -> std::string { std::abort(); }, small_limits), std::nullopt);
    const auto allocate = [] {
        const void* block = mmap(nullptr, 128 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        return std::string(block == MAP_FAILED ? "refused" : "granted");
    };
    EXPECT_EQ(run_in_child_process(allocate, small_limits), "refused");
}

}  // namespace
}  // namespace plume
