#include "core/cgroup.h"

#include <gtest/gtest.h>

#include "core/cores.h"
#include "core/math/vectors.h"
#include "support/files.h"

namespace plume {
namespace {

class CpuQuota : public InEmptyFolder {
protected:
    static void write_with_parents(const std::filesystem::path& path, std::string_view text) {
        std::filesystem::create_directories(path.parent_path());
        save(path, text);
    }
};

TEST_F(CpuQuota, IsTheTightestOfTheEnclosingCgroupsInVersion2) {
    EXPECT_EQ(cpu_quota("."), infinity);
    write_with_parents("proc/self/cgroup", "0::/pod/app:1\n");
    write_with_parents("sys/fs/cgroup/pod/app:1/cpu.max", "max 100000\n");
    EXPECT_EQ(cpu_quota("."), infinity);
    write_with_parents("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    write_with_parents("sys/fs/cgroup/cpu.max", "400000 100000\n");
    EXPECT_EQ(cpu_quota("."), 2.5);
}

TEST_F(CpuQuota, IsFoundInVersion1FromInsideAContainer) {
    write_with_parents("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/seen/from/outside\n");
    write_with_parents("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    write_with_parents("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cpu_quota("."), infinity);
    write_with_parents("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    EXPECT_EQ(cpu_quota("."), 0.5);
}

TEST(UsableThreads, FollowTheQuotaByDefaultAndNeverExceedTheCores) {
    EXPECT_EQ(usable_threads(0, 64, infinity), 64);
    EXPECT_EQ(usable_threads(0, 64, 2.5), 3);
    EXPECT_EQ(usable_threads(0, 64, 0.1), 1);
    EXPECT_EQ(usable_threads(8, 64, 2.5), 8);
    EXPECT_EQ(usable_threads(100, 4, infinity), 4);
}

}  // namespace
}  // namespace plume
