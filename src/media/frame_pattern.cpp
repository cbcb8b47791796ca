#include "media/frame_pattern.h"

#include <fmt/core.h>

#include <charconv>

#include "core/errors.h"
#include "media/pending_file.h"

namespace plume {
namespace {

struct Placeholder {
    size_t start;
    size_t end;
    size_t digits;
};

std::optional<Placeholder> find_placeholder(const std::string& name, size_t from) {
    for (size_t at = name.find_first_of("#%", from); at != std::string::npos; at = name.find_first_of("#%", at + 1)) {
        if (name[at] == '#') {
            const size_t end = std::min(name.find_first_not_of('#', at), name.size());
            return Placeholder{at, end, end - at};
        }
        uint8_t digits = 0;
        const char* letter = std::from_chars(name.data() + at + 1, name.data() + name.size(), digits).ptr;
        if (*letter == 'd') return Placeholder{at, static_cast<size_t>(letter - name.data()) + 1, digits};
    }
    return std::nullopt;
}

}  // namespace

std::optional<FramePattern> FramePattern::parse(const std::filesystem::path& path) {
    const std::string name = path.filename().string();
    const std::optional<Placeholder> place = find_placeholder(name, 0);
    if (!place) return std::nullopt;
    if (find_placeholder(name, place->end)) {
        throw InputError(fmt::format("{}: has two places for the frame's number; keep one", path.string()));
    }
    FramePattern pattern;
    pattern.folder_ = path.parent_path();
    pattern.before_ = name.substr(0, place->start);
    pattern.after_ = name.substr(place->end);
    pattern.digits_ = place->digits;
    return pattern;
}

std::filesystem::path FramePattern::path_of(int64_t frame) const {
    return folder_ / fmt::format("{}{:0{}}{}", before_, frame, digits_, after_);
}

std::optional<int64_t> FramePattern::frame_at(const std::filesystem::path& path) const {
    const std::filesystem::path file = resolved(path);
    const std::string name = file.filename().string();
    if (name.size() <= before_.size() + after_.size()) return std::nullopt;
    int64_t frame = 0;
    std::from_chars(name.data() + before_.size(), name.data() + name.size() - after_.size(), frame);
    return resolved(path_of(frame)) == file ? std::optional(frame) : std::nullopt;
}

}  // namespace plume
