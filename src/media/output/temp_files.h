#pragma once

/// The process's temporary files, listed so that it can remove them if it must end without running destructors.

#include <filesystem>

namespace plume {

/// Creates a file that must not exist yet, and lists it. Returns a descriptor for writing, or -1 with errno set.
int create_temp_file(const std::filesystem::path& path);
/// Takes a file off the list, once it has been renamed or removed.
void forget_temp_file(const std::filesystem::path& path);
/// Removes every listed file, and refuses to create more. Async-signal-safe.
void remove_all_temp_files();

}  // namespace plume
