#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace plume {

/// Whether a pipe or a device may stand for a file. It can be read only once, and may block for ever.
enum class Pipes { refuse, allow };

/// Reads a whole file of at most `max_mebibytes`. Throws InputError with only the cause, such as "it is a folder"; the
/// caller adds the file's name and role.
std::string read_file(const std::filesystem::path& path, size_t max_mebibytes, Pipes pipes = Pipes::refuse);

}  // namespace plume
