#pragma once

/// Linux overcommits memory, then kills the process that touches too much. These functions check beforehand, so that
/// running out is an ordinary error.

#include <filesystem>
#include <string>

namespace plume {

/// The bytes still available: the minimum over the machine and every enclosing cgroup, counting the page cache as
/// free. Infinity if unknown. `root` is the directory that holds proc/ and sys/.
double available_memory(const std::filesystem::path& root = "/");

/// Call before a large allocation, from any thread. Throws MachineError if that much is not available.
void require_memory(size_t bytes);

/// Gives the system what the C library and the pool of `ScratchArray` have kept of freed memory.
void release_free_memory();

/// "340 MB" or "1.2 GB".
std::string format_bytes(double bytes);

}  // namespace plume
