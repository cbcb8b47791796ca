#include "media/video/gif_sink.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <span>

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

/// A uniform random sample of a clip's pixels (reservoir sampling). palettegen keeps a record for each distinct
/// colour, so given every frame its memory would grow with the clip.
class PixelReservoir {
public:
    void add(const Image& image) {
        for (size_t offset = 0; offset < image.rgba.size(); offset += 4, ++seen_) {
            const auto pixel = std::span(image.rgba).subspan(offset, 4);
            if (seen_ < capacity) {
                samples_.insert(samples_.end(), pixel.begin(), pixel.end());
            } else if (const uint64_t slot = rng_() % (seen_ + 1); slot < capacity) {
                std::ranges::copy(pixel, &samples_[4 * slot]);
            }
        }
    }

    /// The samples as an image of one row.
    Frame take() {
        const Size size{static_cast<int>(samples_.size() / 4), 1};
        return {.srgb8 = {size, std::move(samples_)}};
    }

private:
    static constexpr uint64_t capacity = 1 << 20;

    std::vector<uint8_t> samples_;
    uint64_t seen_ = 0;
    std::mt19937_64 rng_;  ///< The standard fixes its sequence, so the file is repeatable.
};

av::Owned<AVFrame> generate_palette(const Frame& samples) {
    av::FilterGraph generator(buffer_source_filter(samples.srgb8.size) + ",palettegen,buffersink");
    av::PixelConverter converter(samples.srgb8.size, {.srgb8 = true}, AV_PIX_FMT_BGRA);
    generator.push(0, &converter.convert(samples));
    generator.push(0, nullptr);
    av::Owned<AVFrame> palette = av::own(generator.pull().release());
    palette->pts = 0;
    return palette;
}

/// paletteuse caches each distinct colour that it meets, so it is made anew after this many pixels.
constexpr size_t max_pixels_per_quantizer = 1 << 21;

/// Two passes: the first samples colours for the palette, and the second quantizes the spooled frames (paletteuse).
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
          to_filter_format_(clip.size, config.buffers, AV_PIX_FMT_BGRA) {}

    void write(const Frame& frame, int64_t /*frame_number*/) override {
        ++frame_count_;
        reservoir_.add(frame.srgb8);
        spool_.push(frame.srgb8);
        fallback_.add_frame(to_fallback_format_.convert(frame));
    }

    int64_t pending_frames() const override { return frame_count_ - quantized_count_; }

    void process_pending_frame() override {
        if (!quantizer_ || quantizer_pixels_ >= max_pixels_per_quantizer) renew_quantizer();
        quantizer_pixels_ += clip_.size.area();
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
    void renew_quantizer() {
        if (quantizer_) quantize(nullptr);
        if (!palette_) palette_ = generate_palette(reservoir_.take());
        quantizer_pixels_ = 0;
        // Ordered dither is stable where the image is still; error diffusion would crawl.
        quantizer_.emplace(
            fmt::format("{}[frames];{}[palette];[frames][palette]paletteuse=dither=bayer:bayer_scale=4,buffersink",
                        buffer_source_filter(clip_.size), buffer_source_filter({palette_->width, palette_->height})));
        quantizer_->push(1, palette_.get());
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
    PixelReservoir reservoir_;
    av::Owned<AVFrame> palette_;
    std::optional<av::FilterGraph> quantizer_;
    size_t quantizer_pixels_ = 0;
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
