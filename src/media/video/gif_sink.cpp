#include "media/video/gif_sink.h"

#include <fmt/core.h>

#include <cmath>

#include "media/libav/filter_graph.h"
#include "media/libav/pixel_converter.h"
#include "media/libav/video_writer.h"
#include "media/video/image_spool.h"

namespace plume {
namespace {

std::string buffer_source_filter(Size size) {
    return fmt::format("buffer=video_size={}x{}:pix_fmt=bgra:time_base=1/1:pixel_aspect=1/1", size.width, size.height);
}

EncoderConfig with_fixed_palette(EncoderConfig config) {
    config.pixel_format = "rgb8";
    return config;
}

/// Two passes: the first builds the palette (palettegen), and the second quantizes the spooled frames (paletteuse).
/// An interrupt cannot wait for the second pass, so the first also writes a fallback GIF with a fixed palette, which is
/// kept only if the run stops early.
class GifSink final : public FrameSink {
public:
    GifSink(const std::filesystem::path& path, const EncoderConfig& config, const ClipInfo& clip, CancelToken cancel)
        : clip_(clip),
          writer_(path, config, clip, cancel),
          fallback_(path, with_fixed_palette(config), clip, cancel, AtomicFile::SpecialFiles::always_temporary),
          to_fallback_format_(clip.size, config.buffers, fallback_.pixel_format()),
          spool_(path),
          to_filter_format_(clip.size, config.buffers, AV_PIX_FMT_BGRA),
          palette_generator_(buffer_source_filter(clip.size) + ",palettegen,buffersink") {}

    void write(const Frame& frame, int64_t /*frame_number*/) override {
        AVFrame& converted = to_filter_format_.convert(frame);
        converted.pts = frame_count_++;
        palette_generator_.push(0, &converted);
        palette_generator_.pull();  // no output yet, but the filter counts the colours and releases the frame
        spool_.push(frame.srgb8);
        fallback_.add_frame(to_fallback_format_.convert(frame));
    }

    int64_t pending_frames() const override { return frame_count_ - quantized_count_; }

    void process_pending_frame() override {
        if (!quantizer_) create_quantizer();
        spool_.pop(spooled_frame_.srgb8);
        AVFrame& converted = to_filter_format_.convert(spooled_frame_);
        converted.pts = quantized_count_++;
        quantize(&converted);
    }

    void finish() override {
        while (pending_frames() > 0) process_pending_frame();
        quantize(nullptr);
        // GIF delays are in centiseconds. Rounding each start time, rather than each delay, keeps the average rate.
        const auto start_centiseconds = [this](int64_t frame_number) {
            return std::llround(100 * clip_.fps.time_of(frame_number));
        };
        writer_.set_muxer_option("final_delay",
                                 start_centiseconds(frame_count_) - start_centiseconds(frame_count_ - 1));
        writer_.finish();
    }

    std::filesystem::path finish_partial() override { return fallback_.finish_partial(); }

private:
    void create_quantizer() {
        palette_generator_.push(0, nullptr);
        const av::Owned<AVFrame> palette = av::own(palette_generator_.pull().release());
        // Ordered dither is stable where the image is still; error diffusion would crawl.
        quantizer_.emplace(
            fmt::format("{}[frames];{}[palette];[frames][palette]paletteuse=dither=bayer:bayer_scale=4,buffersink",
                        buffer_source_filter(clip_.size), buffer_source_filter({palette->width, palette->height})));
        palette->pts = 0;
        quantizer_->push(1, palette.get());
        quantizer_->push(1, nullptr);
    }

    /// A null frame flushes the filter.
    void quantize(AVFrame* frame) {
        quantizer_->push(0, frame);
        while (const av::Owned<AVFrame> quantized = quantizer_->pull()) writer_.add_frame(*quantized);
    }

    ClipInfo clip_;
    av::VideoWriter writer_;
    av::VideoWriter fallback_;
    av::PixelConverter to_fallback_format_;
    ImageSpool spool_;
    av::PixelConverter to_filter_format_;
    av::FilterGraph palette_generator_;
    std::optional<av::FilterGraph> quantizer_;
    Frame spooled_frame_;
    int64_t frame_count_ = 0;
    int64_t quantized_count_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> open_gif_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                         const ClipInfo& clip, CancelToken cancel) {
    return std::make_unique<GifSink>(path, config, clip, cancel);
}

}  // namespace plume
