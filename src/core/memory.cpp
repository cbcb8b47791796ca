#include "core/memory.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "core/cgroup.h"
#include "core/errors.h"
#include "core/math/vectors.h"
#include "core/scratch_array.h"

namespace plume {
namespace {

namespace fs = std::filesystem;

/// The file names differ between cgroup v1 and v2.
struct CgroupFiles {
    const char* limit;
    const char* usage;
    const char* cache_prefix;
};
constexpr CgroupFiles cgroup_v2_files{"memory.max", "memory.current", ""};
constexpr CgroupFiles cgroup_v1_files{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};

/// Infinity if the folder sets no limit.
double available_in_cgroup(const fs::path& folder, const CgroupFiles& files) {
    const std::optional<double> limit = read_kernel_number(folder / files.limit);
    if (!limit) return infinity;
    double used = read_kernel_number(folder / files.usage).value_or(0);
    for (const std::string cache : {"active_file", "inactive_file"}) {
        used -= read_kernel_number(folder / "memory.stat", files.cache_prefix + cache).value_or(0);
    }
    return *limit - used;
}

}  // namespace

double available_memory(const fs::path& root) {
    const fs::path meminfo = root / "proc/meminfo";
    double available = 1024 * (read_kernel_number(meminfo, "MemAvailable:").value_or(infinity) +
                               read_kernel_number(meminfo, "SwapFree:").value_or(0));
    for (const fs::path& folder : cgroup_folders(root, "memory")) {
        available = std::min(
            {available, available_in_cgroup(folder, cgroup_v2_files), available_in_cgroup(folder, cgroup_v1_files)});
    }
    return std::max(available, 0.0);
}

void require_memory(size_t bytes) {
    // A check reads a dozen small files, so it runs once per `check_interval` bytes and keeps that many in reserve.
    constexpr size_t check_interval = 32 << 20;
    static std::atomic<size_t> unchecked_bytes = 0;
    if ((unchecked_bytes += bytes) < check_interval) return;
    unchecked_bytes = 0;
    const double available = available_memory();
    if (static_cast<double>(bytes + check_interval) <= available) return;
    throw MachineError(fmt::format("out of memory: {} more is needed and {} is free; lower --detail or --size",
                                   format_bytes(static_cast<double>(bytes + check_interval)), format_bytes(available)));
}

void release_free_memory() {
    trim_scratch_pool();
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

std::string format_bytes(double bytes) {
    return bytes < 995e6 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace plume
