#include "media/frame_pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/errors.h"
#include "core/replaced.h"
#include "media/pending_file.h"

namespace plume {
namespace {

struct Placeholder {
    size_t start;
    size_t end;
    size_t digits;
};

/// A # or % inside a word, as in "take#2" and "100%done", is literal.
std::optional<Placeholder> find_placeholder(const std::string& name, size_t from) {
    const auto byte_at = [&](size_t at) { return static_cast<unsigned char>(name[at]); };
    for (size_t at = name.find_first_of("#%", from); at != std::string::npos; at = name.find_first_of("#%", at + 1)) {
        if (name[at] == '#') {
            const size_t end = std::min(name.find_first_not_of('#', at), name.size());
            if (end - at > 1 || std::isdigit(byte_at(end)) == 0) return Placeholder{at, end, end - at};
            continue;
        }
        uint8_t digits = 0;
        const char* letter = std::from_chars(name.data() + at + 1, name.data() + name.size(), digits).ptr;
        const size_t end = static_cast<size_t>(letter - name.data()) + 1;
        if (*letter == 'd' && (name[at + 1] == '0' || std::isalpha(byte_at(end)) == 0))
            return Placeholder{at, end, digits};
    }
    return std::nullopt;
}

}  // namespace

std::string with_name(std::string text, const std::optional<std::string>& name) {
    return name ? replaced(std::move(text), name_placeholder, *name) : text;
}

std::optional<FramePattern> FramePattern::parse(const std::filesystem::path& path,
                                                const std::optional<std::string>& name) {
    const std::string file_name = path.filename().string();
    const std::optional<Placeholder> place = find_placeholder(file_name, 0);
    if (!place) return std::nullopt;
    if (find_placeholder(file_name, place->end)) {
        throw InputError(fmt::format("{}: has two placeholders for the frame number; keep one", path.string()));
    }
    FramePattern pattern;
    pattern.folder_ = with_name(path.parent_path(), name);
    pattern.before_ = with_name(file_name.substr(0, place->start), name);
    pattern.after_ = with_name(file_name.substr(place->end), name);
    pattern.digits_ = place->digits;
    return pattern;
}

std::filesystem::path FramePattern::path_of(int64_t frame) const {
    return folder_ / fmt::format("{}{:0{}}{}", before_, frame, digits_, after_);
}

std::optional<int64_t> FramePattern::frame_at(const std::filesystem::path& path) const {
    const std::filesystem::path file = resolved(path);
    const std::optional<int64_t> frame = number_in(file.filename());
    return frame && resolved(path_of(*frame)) == file ? frame : std::nullopt;
}

std::vector<int64_t> FramePattern::frames_on_disk() const {
    std::vector<int64_t> frames;
    std::error_code no_folder;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.empty() ? "." : folder_, no_folder)) {
        const std::optional<int64_t> frame = number_in(entry.path().filename());
        if (frame && path_of(*frame).filename() == entry.path().filename()) frames.push_back(*frame);
    }
    std::ranges::sort(frames);
    return frames;
}

std::optional<int64_t> FramePattern::number_in(const std::string& file_name) const {
    if (file_name.size() <= before_.size() + after_.size()) return std::nullopt;
    int64_t frame = -1;
    std::from_chars(file_name.data() + before_.size(), file_name.data() + file_name.size() - after_.size(), frame);
    return frame >= 0 ? std::optional(frame) : std::nullopt;
}

}  // namespace plume
