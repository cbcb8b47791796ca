#include "core/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <optional>

#include "core/errors.h"
#include "core/math/vectors.h"

namespace plume {
namespace {

namespace fs = std::filesystem;

/// The first number after the word `key`, or the file's first word if `key` is empty.
std::optional<double> read_number(const fs::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    double number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

/// The file names differ between cgroup v1 and v2.
struct CgroupFiles {
    const char* mount;
    const char* limit;
    const char* usage;
    const char* cache_prefix;
};
constexpr CgroupFiles cgroup_v2_files{"sys/fs/cgroup", "memory.max", "memory.current", ""};
constexpr CgroupFiles cgroup_v1_files{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                                      "total_"};

/// The minimum over `cgroup` and its ancestors. Missing folders are skipped, since a container may see only its own
/// subtree, at the mount point.
double available_in_cgroups(const fs::path& root, const CgroupFiles& files, fs::path cgroup) {
    double available = infinity;
    for (;; cgroup = cgroup.parent_path()) {
        const fs::path folder = root / files.mount / cgroup;
        if (const std::optional<double> limit = read_number(folder / files.limit)) {
            double used = read_number(folder / files.usage).value_or(0);
            for (const std::string cache : {"active_file", "inactive_file"}) {
                used -= read_number(folder / "memory.stat", files.cache_prefix + cache).value_or(0);
            }
            available = std::min(available, *limit - used);
        }
        if (cgroup.empty()) return available;
    }
}

}  // namespace

double available_memory(const fs::path& root) {
    const fs::path meminfo = root / "proc/meminfo";
    double available = 1024 * (read_number(meminfo, "MemAvailable:").value_or(infinity) +
                               read_number(meminfo, "SwapFree:").value_or(0));
    std::ifstream cgroups(root / "proc/self/cgroup");
    for (std::string line; std::getline(cgroups, line);) {
        const size_t slash = line.find('/');
        const bool is_v2 = line.starts_with("0::");
        if (slash == std::string::npos || (!is_v2 && line.find(":memory:") == std::string::npos)) continue;
        const fs::path cgroup = fs::path(line.substr(slash)).relative_path();
        available = std::min(available, available_in_cgroups(root, is_v2 ? cgroup_v2_files : cgroup_v1_files, cgroup));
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

std::string format_bytes(double bytes) {
    return bytes < 995e6 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace plume
