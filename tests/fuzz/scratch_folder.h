#pragma once

#include <cassert>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace plume {

/// A temporary folder, for the readers that take a path.
class ScratchFolder {
public:
    ScratchFolder() {
        const bool is_made = mkdtemp(path_.data()) != nullptr;
        assert(is_made);
    }
    ~ScratchFolder() { std::filesystem::remove_all(path_); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::filesystem::path path() const { return path_; }
    void save(const std::filesystem::path& name, std::string_view bytes) const {
        std::filesystem::remove(path() / name);  // to truncate a file makes some file systems flush it
        std::ofstream(path() / name, std::ios::binary) << bytes;
    }

private:
    std::string path_ = std::filesystem::temp_directory_path() / "plume-fuzz-XXXXXX";
};

}  // namespace plume
