#include "media/output/destination.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cassert>
#include <utility>

#include "core/errors.h"
#include "media/output/atomic_file.h"

namespace plume {
namespace {

/// Writes each frame to a file of its own, for a still or a sequence.
class ImageFileSink final : public FrameSink {
public:
    ImageFileSink(Destination destination, ClipInfo clip, CancelToken cancel)
        : destination_(std::move(destination)), clip_(std::move(clip)), cancel_(cancel) {
        // Creates the folder, and fails early if it is not writable. The file is never committed.
        // Closing a pipe would end its reader's input, so that is not probed.
        if (is_special_file(destination_.path_for(0))) return;
        const AtomicFile write_probe(destination_.path_for(0));
    }

    bool allows_concurrent_writes() const override { return true; }

    void write(const Frame& frame, int64_t frame_number) override {
        AtomicFile file(destination_.path_for(frame_number), cancel_);
        std::get<ImageFileFormat>(destination_.format().writer).write(frame, clip_, file);
        file.commit();
    }

private:
    Destination destination_;
    ClipInfo clip_;
    CancelToken cancel_;
};

}  // namespace

Destination::Destination(const std::string& text, const std::optional<std::string>& name, int64_t start_number)
    : text_(substitute_name(text, name)) {
    if (text == "null") return;
    format_ = &output_format_for(text == standard_output ? "stream.y4m" : text_);
    if (std::holds_alternative<VideoFileFormat>(format_->writer)) {
        kind_ = Kind::video;
        if (text.find('#') == std::string::npos && FramePattern::parse(text)) {
            throw InputError(fmt::format("{}: a video is one file, so its name takes no frame number", text_));
        }
    } else {
        pattern_ = FramePattern::parse(text, name);
        if (pattern_) pattern_->start_at(start_number);
        kind_ = pattern_ ? Kind::sequence : Kind::still;
    }
}

std::string Destination::name() const {
    return text_ == standard_output ? "standard output" : text_;
}

void Destination::check(const ClipInfo& clip) const {
    if (const std::string incompatibility = format_incompatibility(*format_, clip); !incompatibility.empty()) {
        throw InputError(fmt::format("{}: {}", name(), incompatibility));
    }
    if (text_ == standard_output && isatty(STDOUT_FILENO) != 0) {
        throw InputError("-o - writes raw video, and standard output is a terminal; pipe it into a program");
    }
    if (const std::string missing = missing_dependency(format_->make_config(clip)); !missing.empty()) {
        throw MachineError(
            fmt::format("cannot write {}: {}, or write {}", text_, missing, compatible_extensions(clip)));
    }
}

std::filesystem::path Destination::path_for(int64_t frame) const {
    assert(kind_ != Kind::discard);
    if (text_ == standard_output) return "/dev/stdout";
    return pattern_ ? pattern_->path_for(frame) : std::filesystem::path(text_);
}

bool Destination::may_overwrite(const std::filesystem::path& path, FrameRange frames) const {
    if (kind_ == Kind::discard) return false;
    if (pattern_) {
        const std::optional<int64_t> frame = pattern_->frame_for_path(path);
        return frame && frames.contains(*frame);
    }
    const std::filesystem::path file = resolve_path(path);
    return file == resolve_path(path_for(0)) || (kind_ == Kind::video && file == resolve_path(partial_path(text_)));
}

std::unique_ptr<FrameSink> Destination::open(const ClipInfo& clip, CancelToken cancel) const {
    assert(kind_ != Kind::discard);
    if (kind_ == Kind::video)
        return std::get<VideoFileFormat>(format_->writer).open(text_, format_->make_config(clip), clip, cancel);
    return std::make_unique<ImageFileSink>(*this, clip, cancel);
}

}  // namespace plume
