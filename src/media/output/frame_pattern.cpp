#include "media/output/frame_pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/errors.h"
#include "core/strings.h"
#include "media/output/atomic_file.h"

namespace plume {
namespace {

struct Placeholder {
    size_t start;
    size_t end;
    size_t digits;
};

/// A # or % inside a word, as in "take#2" and "100%done", is literal.
std::optional<Placeholder> find_placeholder(const std::string& name, size_t from) {
    const auto byte_at = [&](size_t offset) { return static_cast<unsigned char>(name[offset]); };
    for (size_t offset = name.find_first_of("#%", from); offset != std::string::npos;
         offset = name.find_first_of("#%", offset + 1)) {
        if (name[offset] == '#') {
            const size_t end = std::min(name.find_first_not_of('#', offset), name.size());
            if (end - offset > 1 || std::isdigit(byte_at(end)) == 0) return Placeholder{offset, end, end - offset};
            continue;
        }
        uint8_t digits = 0;
        const char* specifier = std::from_chars(name.data() + offset + 1, name.data() + name.size(), digits).ptr;
        const size_t end = static_cast<size_t>(specifier - name.data()) + 1;
        if (*specifier == 'd' && (name[offset + 1] == '0' || std::isalpha(byte_at(end)) == 0))
            return Placeholder{offset, end, digits};
    }
    return std::nullopt;
}

}  // namespace

std::string substitute_name(std::string text, const std::optional<std::string>& name) {
    return name ? replace_all(std::move(text), name_placeholder, *name) : text;
}

std::optional<FramePattern> FramePattern::parse(const std::filesystem::path& path,
                                                const std::optional<std::string>& name) {
    const std::string file_name = path.filename().string();
    const std::optional<Placeholder> placeholder = find_placeholder(file_name, 0);
    if (!placeholder) return std::nullopt;
    if (find_placeholder(file_name, placeholder->end)) {
        throw InputError(fmt::format("{}: has two placeholders for the frame number; keep one", path.string()));
    }
    FramePattern pattern;
    pattern.folder_ = substitute_name(path.parent_path(), name);
    pattern.prefix_ = substitute_name(file_name.substr(0, placeholder->start), name);
    pattern.suffix_ = substitute_name(file_name.substr(placeholder->end), name);
    pattern.digits_ = placeholder->digits;
    return pattern;
}

std::filesystem::path FramePattern::path_for(int64_t frame) const {
    return folder_ / fmt::format("{}{:0{}}{}", prefix_, frame + start_number_, digits_, suffix_);
}

std::optional<int64_t> FramePattern::frame_for_path(const std::filesystem::path& path) const {
    const std::filesystem::path file = resolve_path(path);
    const std::optional<int64_t> frame = parse_frame_number(file.filename());
    return frame && resolve_path(path_for(*frame)) == file ? frame : std::nullopt;
}

std::vector<int64_t> FramePattern::frames_on_disk() const {
    std::vector<int64_t> frames;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.empty() ? "." : folder_, ignored)) {
        const std::optional<int64_t> frame = parse_frame_number(entry.path().filename());
        if (frame && path_for(*frame).filename() == entry.path().filename()) frames.push_back(*frame);
    }
    std::ranges::sort(frames);
    return frames;
}

std::optional<int64_t> FramePattern::parse_frame_number(const std::string& file_name) const {
    if (file_name.size() <= prefix_.size() + suffix_.size()) return std::nullopt;
    int64_t frame = -1;
    std::from_chars(file_name.data() + prefix_.size(), file_name.data() + file_name.size() - suffix_.size(), frame);
    return frame >= start_number_ ? std::optional(frame - start_number_) : std::nullopt;
}

}  // namespace plume
