#include "media/destination.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cassert>
#include <utility>

#include "core/errors.h"
#include "media/pending_file.h"

namespace plume {
namespace {

/// Writes each frame to a file of its own, for a still or a sequence.
class PictureSink final : public FrameSink {
public:
    PictureSink(Destination destination, Clip clip) : destination_(std::move(destination)), clip_(std::move(clip)) {
        // Creates the folder, and fails early if it is not writable. The file is never committed.
        const PendingFile trial(destination_.path_of(0));
    }

    bool takes_any_order() const override { return true; }

    void write(const Frame& frame, int64_t number) override {
        PendingFile file(destination_.path_of(number));
        std::get<PictureFormat>(destination_.format().kind).write(frame, clip_, file);
        file.commit();
    }

private:
    Destination destination_;
    Clip clip_;
};

}  // namespace

Destination::Destination(const std::string& text, const std::optional<std::string>& name)
    : text_(with_name(text, name)) {
    if (text == "null") return;
    format_ = &frame_format_of(text == standard_output ? "stream.y4m" : text_);
    if (std::holds_alternative<VideoFormat>(format_->kind)) {
        kind_ = Kind::video;
        if (text.find('#') == std::string::npos && FramePattern::parse(text)) {
            throw InputError(fmt::format("{}: a video is one file, so its name takes no frame number", text_));
        }
    } else {
        pattern_ = FramePattern::parse(text, name);
        kind_ = pattern_ ? Kind::sequence : Kind::still;
    }
}

std::string Destination::name() const {
    return text_ == standard_output ? "standard output" : text_;
}

void Destination::check(const Clip& clip) const {
    if (const std::string objection = objection_to(*format_, clip); !objection.empty()) {
        throw InputError(fmt::format("{}: {}", name(), objection));
    }
    if (text_ == standard_output && isatty(STDOUT_FILENO) != 0) {
        throw InputError("-o - writes raw video, and standard output is a terminal; pipe it into a program");
    }
    if (const std::string missing = missing_for(format_->recipe(clip)); !missing.empty()) {
        throw MachineError(fmt::format("cannot write {}: {}, or write {}", text_, missing, formats_for(clip)));
    }
}

std::filesystem::path Destination::path_of(int64_t frame) const {
    assert(kind_ != Kind::discard);
    if (text_ == standard_output) return "/dev/stdout";
    return pattern_ ? pattern_->path_of(frame) : std::filesystem::path(text_);
}

bool Destination::may_replace(const std::filesystem::path& path, FrameRange frames) const {
    if (kind_ == Kind::discard) return false;
    if (pattern_) {
        const std::optional<int64_t> frame = pattern_->frame_at(path);
        return frame && frames.contains(*frame);
    }
    const std::filesystem::path file = resolved(path);
    return file == resolved(path_of(0)) || (kind_ == Kind::video && file == resolved(partial_path(text_)));
}

std::unique_ptr<FrameSink> Destination::open(const Clip& clip) const {
    assert(kind_ != Kind::discard);
    if (kind_ == Kind::video) return std::get<VideoFormat>(format_->kind).open(text_, format_->recipe(clip), clip);
    return std::make_unique<PictureSink>(*this, clip);
}

}  // namespace plume
