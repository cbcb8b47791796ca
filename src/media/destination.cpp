#include "media/destination.h"

#include <fmt/core.h>

#include <cassert>
#include <utility>

#include "core/errors.h"
#include "media/pending_file.h"
#include "media/video.h"

namespace plume {
namespace {

/// A still or a sequence: each frame is a whole file.
class PictureSink final : public FrameSink {
public:
    PictureSink(Destination destination, PictureFormat format) : destination_(std::move(destination)), format_(format) {
        const PendingFile trial(destination_.path_of(0));
    }

    bool takes_any_order() const override { return true; }

    void write(const Image& image, int64_t frame) override {
        PendingFile file(destination_.path_of(frame));
        format_.write(image, file);
        file.commit();
    }

private:
    Destination destination_;
    PictureFormat format_;
};

}  // namespace

Destination::Destination(std::string text) : text_(std::move(text)) {
    if (text_ == "null") return;
    format_ = &format_of(text_, Content::frames);
    if (std::holds_alternative<VideoFormat>(format_->kind)) {
        kind_ = Kind::video;
        if (text_.find('#') == std::string::npos && FramePattern::parse(text_)) {
            throw InputError(fmt::format("{}: a video is one file, so its name takes no frame number", text_));
        }
    } else {
        pattern_ = FramePattern::parse(text_);
        kind_ = pattern_ ? Kind::sequence : Kind::still;
    }
}

void Destination::check(const Clip& clip) const {
    const auto [width, height] = clip.size;
    if (kind_ == Kind::video && (width % 2 != 0 || height % 2 != 0)) {
        throw InputError(fmt::format("{}: {} needs an even width and height, and the size is {}x{}; try --size {}x{}",
                                     text_, format_->name, width, height, width + width % 2, height + height % 2));
    }
}

std::filesystem::path Destination::path_of(int64_t frame) const {
    assert(kind_ != Kind::discard);
    return pattern_ ? pattern_->path_of(frame) : std::filesystem::path(text_);
}

bool Destination::may_replace(const std::filesystem::path& path, FrameRange frames) const {
    if (kind_ == Kind::discard) return false;
    if (pattern_) {
        const std::optional<int64_t> frame = pattern_->frame_at(path);
        return frame && frames.contains(*frame);
    }
    const std::filesystem::path file = resolved(path);
    return file == resolved(text_) || (kind_ == Kind::video && file == resolved(partial_path(text_)));
}

std::unique_ptr<FrameSink> Destination::open(const Clip& clip) const {
    assert(kind_ != Kind::discard);
    if (const std::string missing = missing_for(*format_); !missing.empty()) {
        throw MachineError(fmt::format("cannot write {}: {}", text_, missing));
    }
    if (kind_ == Kind::video) return open_video(text_, std::get<VideoFormat>(format_->kind), clip);
    return std::make_unique<PictureSink>(*this, std::get<PictureFormat>(format_->kind));
}

}  // namespace plume
