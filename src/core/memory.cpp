#include "core/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <optional>

#include "core/errors.h"
#include "core/vectors.h"

namespace plume {
namespace {

namespace fs = std::filesystem;

/// The first number after the word `key`, or the file's first word if `key` is empty.
std::optional<double> number_in(const fs::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    double number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

/// The file names differ between cgroup v1 and v2.
struct GroupFiles {
    const char* mount;
    const char* limit;
    const char* usage;
    const char* cache_prefix;
};
constexpr GroupFiles unified_files{"sys/fs/cgroup", "memory.max", "memory.current", ""};
constexpr GroupFiles legacy_files{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};

/// The minimum over `cgroup` and its ancestors. Missing folders are skipped, since a container may see only its own
/// subtree, at the mount point.
double spare_in_groups(const fs::path& root, const GroupFiles& files, fs::path group) {
    double spare = infinity;
    for (;; group = group.parent_path()) {
        const fs::path folder = root / files.mount / group;
        if (const std::optional<double> limit = number_in(folder / files.limit)) {
            double used = number_in(folder / files.usage).value_or(0);
            for (const std::string cache : {"active_file", "inactive_file"}) {
                used -= number_in(folder / "memory.stat", files.cache_prefix + cache).value_or(0);
            }
            spare = std::min(spare, *limit - used);
        }
        if (group.empty()) return spare;
    }
}

}  // namespace

double spare_memory(const fs::path& root) {
    const fs::path machine = root / "proc/meminfo";
    double spare =
        1024 * (number_in(machine, "MemAvailable:").value_or(infinity) + number_in(machine, "SwapFree:").value_or(0));
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const size_t slash = line.find('/');
        const bool is_unified = line.starts_with("0::");
        if (slash == std::string::npos || (!is_unified && line.find(":memory:") == std::string::npos)) continue;
        const fs::path group = fs::path(line.substr(slash)).relative_path();
        spare = std::min(spare, spare_in_groups(root, is_unified ? unified_files : legacy_files, group));
    }
    return std::max(spare, 0.0);
}

void claim_memory(size_t bytes) {
    // A check reads a dozen small files, so it runs once per `check_interval` bytes and keeps that many in reserve.
    constexpr size_t stride = 32 << 20;
    static std::atomic<size_t> unasked = 0;
    if ((unasked += bytes) < stride) return;
    unasked = 0;
    const double spare = spare_memory();
    if (static_cast<double>(bytes + stride) <= spare) return;
    throw MachineError(fmt::format("out of memory: {} more is needed and {} is free; lower --detail or --size",
                                   bytes_text(static_cast<double>(bytes + stride)), bytes_text(spare)));
}

std::string bytes_text(double bytes) {
    return bytes < 995e6 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace plume
