#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace plume {

inline constexpr std::string_view name_placeholder = "{name}";

/// Replaces each {name} in the text, if a name is given.
std::string substitute_name(std::string text, const std::optional<std::string>& name);

/// The paths of a numbered sequence: a file name with the placeholder `%04d`, `%d` or `####` for the frame number.
class FramePattern {
public:
    /// Empty if the file name has no placeholder. Throws InputError if it has two.
    /// `name` is substituted after parsing, so a # or % in it is literal.
    static std::optional<FramePattern> parse(const std::filesystem::path& path,
                                             const std::optional<std::string>& name = {});

    /// From now on frame 0 has this number in its name.
    void start_at(int64_t number) { start_number_ = number; }

    std::filesystem::path path_for(int64_t frame) const;
    /// The frame that would be written to `path`, if any.
    std::optional<int64_t> frame_for_path(const std::filesystem::path& path) const;
    /// The frames whose files exist, in order.
    std::vector<int64_t> frames_on_disk() const;

private:
    /// Parses the part between the prefix and the suffix, without checking that those match.
    std::optional<int64_t> parse_frame_number(const std::string& file_name) const;

    std::filesystem::path folder_;
    std::string prefix_;
    std::string suffix_;
    size_t digits_ = 0;
    int64_t start_number_ = 0;
};

}  // namespace plume
