#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace plume {

/// The paths of a sequence: a file name with `%04d`, `%d` or `####` where the frame's number goes.
class FramePattern {
public:
    /// Empty if the file name has no place for a number. Throws InputError if it has two.
    static std::optional<FramePattern> parse(const std::filesystem::path& path);

    std::filesystem::path path_of(int64_t frame) const;
    /// The frame that would be written to `path`, if any.
    std::optional<int64_t> frame_at(const std::filesystem::path& path) const;

private:
    std::filesystem::path folder_;
    std::string before_;
    std::string after_;
    size_t digits_ = 0;
};

}  // namespace plume
