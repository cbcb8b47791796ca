#include "media/webp.h"

#include <fmt/core.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>

#include "media/pending_file.h"

namespace plume {
namespace {

class WebpSink final : public FrameSink {
public:
    WebpSink(const std::filesystem::path& path, const Clip& clip) : fps_(clip.fps), file_(path) {
        if (!mux_) throw std::bad_alloc();
        const WebPMuxAnimParams animation{.bgcolor = 0, .loop_count = clip.repeats() ? 0 : 1};
        check(WebPMuxSetAnimationParams(mux_.get(), &animation));
        if (WebPConfigInit(&config_) == 0) file_.fail("this libwebp is not the one that Plume was built for");
        config_.lossless = clip.encoding.quality == 100 ? 1 : 0;
        // The square root brings libwebp's scale in line with the video encoders'. In lossless mode this sets the effort.
        config_.quality = config_.lossless != 0 ? 25 : static_cast<float>(10 * std::sqrt(clip.encoding.quality));
        config_.method = 2;
        config_.exact = clip.alpha == Alpha::premultiplied ? 1 : 0;  // keeps the colour of transparent pixels
    }

    void write(const Frame& frame, int64_t /*number*/) override {
        const std::string still = encode(frame.bytes);
        const WebPMuxFrameInfo info{
            .bitstream = {reinterpret_cast<const uint8_t*>(still.data()), still.size()},
            .duration = static_cast<int>(milliseconds_at(frames_ + 1) - milliseconds_at(frames_)),
            .id = WEBP_CHUNK_ANMF,
            .dispose_method = WEBP_MUX_DISPOSE_NONE,
            .blend_method = WEBP_MUX_NO_BLEND};
        check(WebPMuxPushFrame(mux_.get(), &info, 1));
        ++frames_;
    }

    void finish() override {
        assemble();
        file_.commit();
    }

    std::filesystem::path finish_early() override {
        if (frames_ == 0) return {};
        assemble();
        return file_.commit_partial();
    }

private:
    int64_t milliseconds_at(int64_t number) const { return std::llround(1000 * fps_.time_of(number)); }

    void check(WebPMuxError result) const {
        if (result != WEBP_MUX_OK) file_.fail(fmt::format("libwebpmux failed with error {}", static_cast<int>(result)));
    }

    std::string encode(const Image& image) const {
        WebPMemoryWriter writer;
        WebPMemoryWriterInit(&writer);
        const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> held(&writer, WebPMemoryWriterClear);
        WebPPicture picture;
        WebPPictureInit(&picture);
        picture.use_argb = config_.lossless;
        picture.width = image.size.width;
        picture.height = image.size.height;
        picture.writer = WebPMemoryWrite;
        picture.custom_ptr = &writer;
        const bool done = WebPPictureImportRGBA(&picture, image.rgba.data(), 4 * image.size.width) != 0 &&
                          WebPEncode(&config_, &picture) != 0;
        WebPPictureFree(&picture);
        if (!done) file_.fail(fmt::format("libwebp failed with error {}", static_cast<int>(picture.error_code)));
        return {reinterpret_cast<const char*>(writer.mem), writer.size};
    }

    void assemble() {
        WebPData whole{};
        const std::unique_ptr<WebPData, decltype(&WebPDataClear)> held(&whole, WebPDataClear);
        check(WebPMuxAssemble(mux_.get(), &whole));
        file_.write({reinterpret_cast<const char*>(whole.bytes), whole.size});
    }

    FrameRate fps_;
    PendingFile file_;
    std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux_{WebPMuxNew(), WebPMuxDelete};
    WebPConfig config_{};
    int64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> open_webp(const std::filesystem::path& path, const Recipe& /*recipe*/, const Clip& clip) {
    return std::make_unique<WebpSink>(path, clip);
}

}  // namespace plume
