#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace plume {

/// What a loader has to say about a file besides its contents. It is filled in even if loading then fails.
struct ImportReport {
    /// The other files that were opened or tried, such as a glTF's buffers, without repeats.
    std::vector<std::filesystem::path> referenced_files;
    /// Files that it names but that are not needed, such as a glTF's textures. They may not exist.
    std::vector<std::filesystem::path> unread_files;
    /// Each names the file.
    std::vector<std::string> warnings;
};

}  // namespace plume
