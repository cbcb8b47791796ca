#include "media/gif.h"

#include <fmt/core.h>

#include <cmath>

#include "media/converter.h"
#include "media/filter_graph.h"
#include "media/movie.h"
#include "media/spool.h"

namespace plume {
namespace {

std::string filter_input(Size size) {
    return fmt::format("buffer=video_size={}x{}:pix_fmt=bgra:time_base=1/1:pixel_aspect=1/1", size.width, size.height);
}

Recipe with_fixed_palette(Recipe recipe) {
    recipe.pixel_format = "rgb8";
    return recipe;
}

/// Two passes: the first builds the palette (palettegen), and the second quantizes the spooled frames (paletteuse).
/// An interrupt cannot wait for the second pass, so the first also writes a fallback GIF with a fixed palette, which is
/// kept only if the run stops early.
class GifSink final : public FrameSink {
public:
    GifSink(const std::filesystem::path& path, const Recipe& recipe, const Clip& clip)
        : clip_(clip),
          movie_(path, recipe, clip),
          rough_(path, with_fixed_palette(recipe), clip, PendingFile::Devices::ignored),
          to_rough_(clip.size, recipe.form, rough_.pixel_format()),
          spool_(path),
          to_filter_(clip.size, recipe.form, AV_PIX_FMT_BGRA),
          census_(filter_input(clip.size) + ",palettegen,buffersink") {}

    void write(const Frame& frame, int64_t /*number*/) override {
        AVFrame& converted = to_filter_.convert(frame);
        converted.pts = frames_++;
        census_.push(0, &converted);
        census_.pull();  // no output yet, but the filter counts the colours and releases the frame
        spool_.push(frame.bytes);
        rough_.add(to_rough_.convert(frame));
    }

    int64_t backlog() const override { return frames_ - painted_; }

    void catch_up() override {
        if (!painter_) make_painter();
        spool_.pop(waiting_.bytes);
        AVFrame& converted = to_filter_.convert(waiting_);
        converted.pts = painted_++;
        paint(&converted);
    }

    void finish() override {
        while (backlog() > 0) catch_up();
        paint(nullptr);
        // GIF delays are in centiseconds. Rounding each start time, rather than each delay, keeps the average rate.
        const auto start_of = [this](int64_t number) { return std::llround(100 * clip_.fps.time_of(number)); };
        movie_.set_muxer_option("final_delay", start_of(frames_) - start_of(frames_ - 1));
        movie_.finish();
    }

    std::filesystem::path finish_early() override { return rough_.finish_early(); }

private:
    void make_painter() {
        census_.push(0, nullptr);
        const av::Owned<AVFrame> palette = av::own(census_.pull().release());
        // Ordered dither is stable where the image is still; error diffusion would crawl.
        painter_.emplace(
            fmt::format("{}[frames];{}[palette];[frames][palette]paletteuse=dither=bayer:bayer_scale=4,buffersink",
                        filter_input(clip_.size), filter_input({palette->width, palette->height})));
        palette->pts = 0;
        painter_->push(1, palette.get());
        painter_->push(1, nullptr);
    }

    /// A null frame flushes the filter.
    void paint(AVFrame* frame) {
        painter_->push(0, frame);
        while (const av::Owned<AVFrame> painted = painter_->pull()) movie_.add(*painted);
    }

    Clip clip_;
    av::Movie movie_;
    av::Movie rough_;
    av::Converter to_rough_;
    Spool spool_;
    av::Converter to_filter_;
    av::FilterGraph census_;
    std::optional<av::FilterGraph> painter_;
    Frame waiting_;
    int64_t frames_ = 0;
    int64_t painted_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> open_gif(const std::filesystem::path& path, const Recipe& recipe, const Clip& clip) {
    return std::make_unique<GifSink>(path, recipe, clip);
}

}  // namespace plume
