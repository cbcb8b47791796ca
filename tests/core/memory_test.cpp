#include "core/memory.h"

#include <gmock/gmock.h>

#include "core/errors.h"
#include "core/large_array.h"
#include "core/math/vectors.h"
#include "support/files.h"

namespace plume {
namespace {

class AvailableMemory : public InEmptyFolder {
protected:
    static void write_with_parents(const std::filesystem::path& path, std::string_view text) {
        std::filesystem::create_directories(path.parent_path());
        save(path, text);
    }
};

TEST_F(AvailableMemory, IsTheMinimumOverTheMachineAndCgroupsIgnoringCaches) {
    EXPECT_EQ(available_memory("."), infinity);
    write_with_parents("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    4000 kB\nSwapFree: 1000 kB\n");
    EXPECT_EQ(available_memory("."), 5000 * 1024);

    write_with_parents("proc/self/cgroup", "0::/job/step\n");
    write_with_parents("sys/fs/cgroup/job/step/memory.max", "max\n");
    write_with_parents("sys/fs/cgroup/job/memory.max", "3000000\n");
    write_with_parents("sys/fs/cgroup/job/memory.current", "2000000\n");
    write_with_parents("sys/fs/cgroup/job/memory.stat", "anon 1\ninactive_file 300000\nactive_file 200000\n");
    EXPECT_EQ(available_memory("."), 1'500'000);

    write_with_parents("proc/self/cgroup", "5:cpu:/a\n4:memory:/seen/from/outside\n");
    write_with_parents("sys/fs/cgroup/memory/memory.limit_in_bytes", "900\n");
    write_with_parents("sys/fs/cgroup/memory/memory.usage_in_bytes", "700\n");
    write_with_parents("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 50\n");
    EXPECT_EQ(available_memory("."), 250);
}

TEST(LargeArrays, AreRefusedBeforeTheKernelIsAsked) {
    EXPECT_THAT(thrown_message<MachineError>([] { LargeArray<char>().reserve(size_t{1} << 50); }),
                testing::StartsWith("out of memory: "));
}

}  // namespace
}  // namespace plume
