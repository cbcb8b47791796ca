#pragma once

/// Linux control groups, by which containers and batch systems limit a process.

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace plume {

/// The folders of this process's cgroup and of all its ancestors, in cgroup v2 and in v1's hierarchy for `controller`.
/// Some may not exist, since a container may see only its own subtree, at the mount point. `root` holds proc/ and sys/.
std::vector<std::filesystem::path> cgroup_folders(const std::filesystem::path& root, std::string_view controller);

/// In a file of proc/ or sys/: the first number after the word `key`, or the first word if `key` is empty.
std::optional<double> read_kernel_number(const std::filesystem::path& path, std::string_view key = {});

/// The processor time that the tightest enclosing cgroup allows, in cores. Infinity if there is no quota.
double cpu_quota(const std::filesystem::path& root = "/");

}  // namespace plume
