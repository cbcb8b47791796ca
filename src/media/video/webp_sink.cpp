#include "media/video/webp_sink.h"

#include <fmt/core.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>

#include "media/output/atomic_file.h"

namespace plume {
namespace {

class WebpSink final : public FrameSink {
public:
    WebpSink(const std::filesystem::path& path, const ClipInfo& clip, CancelToken cancel)
        : fps_(clip.fps), file_(path, cancel) {
        if (!mux_) throw std::bad_alloc();
        const WebPMuxAnimParams animation{.bgcolor = 0, .loop_count = clip.repeats() ? 0 : 1};
        check(WebPMuxSetAnimationParams(mux_.get(), &animation));
        if (WebPConfigInit(&webp_config_) == 0) file_.fail("this libwebp is not the one that Plume was built for");
        webp_config_.lossless = clip.encoding.quality == 100 ? 1 : 0;
        // The square root brings libwebp's scale in line with the video encoders'. In lossless mode this sets the
        // effort.
        webp_config_.quality =
            webp_config_.lossless != 0 ? 25 : static_cast<float>(10 * std::sqrt(clip.encoding.quality));
        webp_config_.method = 2;
        webp_config_.exact = clip.alpha == AlphaMode::premultiplied ? 1 : 0;  // keeps the colour of transparent pixels
    }

    void write(const Frame& frame, int64_t /*frame_number*/) override {
        const std::string bitstream = encode(frame.srgb8);
        const WebPMuxFrameInfo info{
            .bitstream = {reinterpret_cast<const uint8_t*>(bitstream.data()), bitstream.size()},
            .duration = static_cast<int>(milliseconds_at(frame_count_ + 1) - milliseconds_at(frame_count_)),
            .id = WEBP_CHUNK_ANMF,
            .dispose_method = WEBP_MUX_DISPOSE_NONE,
            .blend_method = WEBP_MUX_NO_BLEND};
        check(WebPMuxPushFrame(mux_.get(), &info, 1));
        ++frame_count_;
    }

    void finish() override {
        assemble();
        file_.commit();
    }

    std::filesystem::path finish_partial() override {
        if (frame_count_ == 0) return {};
        assemble();
        return file_.commit_partial();
    }

private:
    int64_t milliseconds_at(int64_t frame_number) const { return std::llround(1000 * fps_.time_of(frame_number)); }

    void check(WebPMuxError result) const {
        if (result != WEBP_MUX_OK) file_.fail(fmt::format("libwebpmux failed with error {}", static_cast<int>(result)));
    }

    std::string encode(const Image& image) const {
        WebPMemoryWriter writer;
        WebPMemoryWriterInit(&writer);
        const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> guard(&writer, WebPMemoryWriterClear);
        WebPPicture picture;
        WebPPictureInit(&picture);
        picture.use_argb = webp_config_.lossless;
        picture.width = image.size.width;
        picture.height = image.size.height;
        picture.writer = WebPMemoryWrite;
        picture.custom_ptr = &writer;
        const bool succeeded = WebPPictureImportRGBA(&picture, image.rgba.data(), 4 * image.size.width) != 0 &&
                               WebPEncode(&webp_config_, &picture) != 0;
        WebPPictureFree(&picture);
        if (!succeeded) file_.fail(fmt::format("libwebp failed with error {}", static_cast<int>(picture.error_code)));
        return {reinterpret_cast<const char*>(writer.mem), writer.size};
    }

    void assemble() {
        WebPData assembled{};
        const std::unique_ptr<WebPData, decltype(&WebPDataClear)> guard(&assembled, WebPDataClear);
        check(WebPMuxAssemble(mux_.get(), &assembled));
        file_.write({reinterpret_cast<const char*>(assembled.bytes), assembled.size});
    }

    FrameRate fps_;
    AtomicFile file_;
    std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux_{WebPMuxNew(), WebPMuxDelete};
    WebPConfig webp_config_{};
    int64_t frame_count_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> open_webp_sink(const std::filesystem::path& path, const EncoderConfig& /*config*/,
                                          const ClipInfo& clip, CancelToken cancel) {
    return std::make_unique<WebpSink>(path, clip, cancel);
}

}  // namespace plume
