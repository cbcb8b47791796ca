#include "media/video/y4m_sink.h"

#include <fmt/core.h>

#include "media/libav/pixel_converter.h"
#include "media/output/atomic_file.h"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace plume {
namespace {

class Y4mSink final : public FrameSink {
public:
    Y4mSink(const std::filesystem::path& path, const EncoderConfig& config, const ClipInfo& clip, CancelToken cancel)
        : file_(path, cancel),
          converter_(clip.size, config.buffers, pixel_format),
          header_(fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420mpeg2 XCOLORRANGE=LIMITED\n", clip.size.width,
                              clip.size.height, clip.fps.numerator, clip.fps.denominator)),
          planes_(av_image_get_buffer_size(pixel_format, clip.size.width, clip.size.height, 1), '\0') {}

    void write(const Frame& frame, int64_t /*frame_number*/) override {
        const AVFrame& yuv = converter_.convert(frame);
        av_image_copy_to_buffer(reinterpret_cast<uint8_t*>(planes_.data()), static_cast<int>(planes_.size()), yuv.data,
                                yuv.linesize, pixel_format, yuv.width, yuv.height, 1);
        if (frame_count_++ == 0) file_.write(header_);
        file_.write("FRAME\n");
        file_.write(planes_);
    }
    void finish() override { file_.commit(); }
    std::filesystem::path finish_partial() override { return frame_count_ > 0 ? file_.commit_partial() : ""; }

private:
    static constexpr AVPixelFormat pixel_format = AV_PIX_FMT_YUV420P;

    AtomicFile file_;
    av::PixelConverter converter_;
    std::string header_;
    std::string planes_;
    int64_t frame_count_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> open_y4m_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                         const ClipInfo& clip, CancelToken cancel) {
    return std::make_unique<Y4mSink>(path, config, clip, cancel);
}

}  // namespace plume
