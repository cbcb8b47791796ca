#include "media/video/video_sink.h"

#include "media/image/alpha_bleed.h"
#include "media/libav/pixel_converter.h"
#include "media/libav/video_writer.h"

namespace plume {
namespace {

class VideoSink final : public FrameSink {
public:
    VideoSink(const std::filesystem::path& path, const EncoderConfig& config, const ClipInfo& clip, CancelToken cancel)
        : config_(config),
          writer_(path, config, clip, cancel),
          converter_(clip.size, config.buffers, writer_.pixel_format()) {}

    void write(const Frame& frame, int64_t /*frame_number*/) override {
        writer_.add_frame(converter_.convert(config_.needs_alpha_bleed ? bled_copy(frame) : frame));
    }
    void finish() override { writer_.finish(); }
    std::filesystem::path finish_partial() override { return writer_.finish_partial(); }

private:
    const Frame& bled_copy(const Frame& frame) {
        scratch_.srgb8 = frame.srgb8;
        bleed_alpha(scratch_);
        return scratch_;
    }

    EncoderConfig config_;
    av::VideoWriter writer_;
    av::PixelConverter converter_;
    Frame scratch_;
};

}  // namespace

std::unique_ptr<FrameSink> open_video_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                           const ClipInfo& clip, CancelToken cancel) {
    return std::make_unique<VideoSink>(path, config, clip, cancel);
}

}  // namespace plume
