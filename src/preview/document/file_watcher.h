#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

namespace plume::preview {

/// Detects changed files by polling `stat`. Unlike inotify, that follows a path through a rename or a symbolic link,
/// and works on a network file system.
class FileWatcher {
public:
    /// Sets the files to watch. Those that were already watched keep their state.
    void watch(const std::vector<std::filesystem::path>& files);

    /// Returns the files that changed and were then stable for one poll, so that none is read half written.
    std::vector<std::filesystem::path> poll();

private:
    /// Inode, size and ctime (seconds, nanoseconds). All 0 for a missing file.
    using Signature = std::array<int64_t, 4>;
    struct WatchedFile {
        Signature last_reported;
        Signature last_polled;
    };

    static Signature signature_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, WatchedFile> files_;
};

}  // namespace plume::preview
