#include "core/cgroup.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace plume {

std::vector<std::filesystem::path> cgroup_folders(const std::filesystem::path& root, std::string_view controller) {
    std::vector<std::filesystem::path> folders;
    std::ifstream file(root / "proc/self/cgroup");
    // A line is "id:controller,controller:/path". Version 2 lists no controllers.
    for (std::string id, controllers, path;
         std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, path);) {
        const bool is_listed = fmt::format(",{},", controllers).find(fmt::format(",{},", controller)) != path.npos;
        if (!is_listed && !controllers.empty()) continue;
        const std::filesystem::path mount = root / "sys/fs/cgroup" / (is_listed ? controller : "");
        for (auto cgroup = std::filesystem::path(path).relative_path();; cgroup = cgroup.parent_path()) {
            folders.push_back(mount / cgroup);
            if (cgroup.empty()) break;
        }
    }
    return folders;
}

std::optional<double> read_kernel_number(const std::filesystem::path& path, std::string_view key) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    double number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

double cpu_quota(const std::filesystem::path& root) {
    double cores = std::numeric_limits<double>::infinity();
    for (const std::filesystem::path& folder : cgroup_folders(root, "cpu")) {
        // For no quota, version 2 writes "max" and version 1 writes -1.
        double quota = 0;
        double period = 0;
        if (std::ifstream version_2(folder / "cpu.max"); !(version_2 >> quota >> period)) {
            quota = read_kernel_number(folder / "cpu.cfs_quota_us").value_or(0);
            period = read_kernel_number(folder / "cpu.cfs_period_us").value_or(0);
        }
        if (quota > 0 && period > 0) cores = std::min(cores, quota / period);
    }
    return cores;
}

}  // namespace plume
