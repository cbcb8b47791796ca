#include "core/files.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/errors.h"

namespace plume {

std::string read_file(const std::filesystem::path& path, size_t max_mebibytes, Pipes pipes) {
    const auto check_size = [&](uintmax_t size) {
        if (size > max_mebibytes << 20U) throw InputError(fmt::format("it is larger than {} MiB", max_mebibytes));
    };
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) throw InputError("it is a folder");
    if (pipes == Pipes::refuse && std::filesystem::is_other(path, error)) throw InputError("it is not a regular file");
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) throw InputError(std::generic_category().message(errno));

    std::string bytes;
    if (const uintmax_t size = std::filesystem::file_size(path, error); !error) {  // a pipe has no size
        check_size(size);
        bytes.reserve(size);
    }
    std::array<char, 65536> chunk{};
    while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
        check_size(bytes.size() + count);
        bytes.append(chunk.data(), count);
    }
    if (std::ferror(file.get()) != 0) throw InputError(std::generic_category().message(errno));
    return bytes;
}

}  // namespace plume
