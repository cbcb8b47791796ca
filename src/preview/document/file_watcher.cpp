#include "preview/document/file_watcher.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace plume::preview {

FileWatcher::Signature FileWatcher::signature_of(const std::filesystem::path& file) {
    struct stat status {};
    if (::stat(file.c_str(), &status) != 0) return {};
    return {static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void FileWatcher::watch(const std::vector<std::filesystem::path>& files) {
    std::erase_if(files_, [&](const auto& entry) { return std::ranges::find(files, entry.first) == files.end(); });
    for (const std::filesystem::path& file : files) {
        if (files_.contains(file)) continue;
        const Signature signature = signature_of(file);
        files_[file] = {signature, signature};
    }
}

std::vector<std::filesystem::path> FileWatcher::poll() {
    std::vector<std::filesystem::path> changed;
    for (auto& [file, watched] : files_) {
        const Signature signature = signature_of(file);
        if (std::exchange(watched.last_polled, signature) != signature) continue;
        if (std::exchange(watched.last_reported, signature) != signature) changed.push_back(file);
    }
    return changed;
}

}  // namespace plume::preview
