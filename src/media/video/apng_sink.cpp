#include "media/video/apng_sink.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "media/image/png.h"
#include "media/libav/libav.h"

namespace plume {
namespace {

struct PixelRect {
    glm::ivec2 origin{0};
    Size size;
};

/// The bounds of the pixels that differ, or one pixel if none does: a frame cannot be empty.
PixelRect changed_rect(const Image& before, const Image& after) {
    glm::ivec2 low(after.size.width, after.size.height);
    glm::ivec2 high(-1);
    size_t offset = 0;
    for (int y = 0; y < after.size.height; ++y) {
        for (int x = 0; x < after.size.width; ++x, offset += 4) {
            if (std::memcmp(&before.rgba[offset], &after.rgba[offset], 4) == 0) continue;
            low = glm::min(low, {x, y});
            high = glm::max(high, {x, y});
        }
    }
    if (high.x < 0) return {.size = {1, 1}};
    return {low, {high.x - low.x + 1, high.y - low.y + 1}};
}

Image crop(const Image& image, const PixelRect& rect) {
    Image part{rect.size, {}};
    part.rgba.reserve(4 * rect.size.area());
    for (ptrdiff_t y = rect.origin.y; y < rect.origin.y + rect.size.height; ++y) {
        const auto row = image.rgba.begin() + 4 * (y * image.size.width + rect.origin.x);
        part.rgba.insert(part.rgba.end(), row, row + 4 * ptrdiff_t{rect.size.width});
    }
    return part;
}

/// The chunks are those of the PNG specification's third edition.
class ApngSink final : public FrameSink {
public:
    ApngSink(const std::filesystem::path& path, const ClipInfo& clip, CancelToken cancel)
        : clip_(clip), file_(path, cancel) {
        const std::string header = png_header(clip.size, clip.alpha.has_value());
        animation_control_offset_ = std::ssize(header);
        // The count is corrected at the end. A pipe cannot be rewound, and keeps this upper bound.
        file_.write(header + animation_control(std::numeric_limits<int32_t>::max()));
    }

    void write(const Frame& frame, int64_t /*frame_number*/) override {
        const bool is_first = frame_count_++ == 0;
        const PixelRect rect = is_first ? PixelRect{.size = clip_.size} : changed_rect(previous_, frame.srgb8);
        const std::string data = png_image_data(crop(frame.srgb8, rect), clip_.alpha.has_value(), file_);
        file_.write(frame_control(rect));
        file_.write(is_first ? png_chunk("IDAT", data) : png_chunk("fdAT", png_integer(sequence_number_++) + data));
        previous_ = frame.srgb8;
    }

    void finish() override {
        write_trailer();
        file_.commit();
    }

    std::filesystem::path finish_partial() override {
        if (frame_count_ == 0) return {};
        write_trailer();
        return file_.commit_partial();
    }

private:
    std::string animation_control(size_t frame_count) const {
        return png_chunk("acTL", png_integer(frame_count) + png_integer(clip_.repeats() ? 0 : 1));
    }

    std::string frame_control(const PixelRect& rect) {
        AVRational delay{};  // in seconds; each part has 16 bits
        av_reduce(&delay.num, &delay.den, clip_.fps.denominator, clip_.fps.numerator, 0xffff);
        std::string data = png_integer(sequence_number_++);
        for (const int number : {rect.size.width, rect.size.height, rect.origin.x, rect.origin.y}) {
            data += png_integer(number);
        }
        data += png_integer(static_cast<size_t>(delay.num) << 16U | static_cast<size_t>(delay.den));
        data.append(2, '\0');  // APNG_DISPOSE_OP_NONE, APNG_BLEND_OP_SOURCE
        return png_chunk("fcTL", data);
    }

    void write_trailer() {
        file_.write(png_chunk("IEND", ""));
        file_.overwrite(animation_control_offset_, animation_control(frame_count_));
    }

    ClipInfo clip_;
    AtomicFile file_;
    Image previous_;
    int64_t animation_control_offset_ = 0;
    size_t frame_count_ = 0;
    size_t sequence_number_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> open_apng_sink(const std::filesystem::path& path, const EncoderConfig& /*config*/,
                                          const ClipInfo& clip, CancelToken cancel) {
    return std::make_unique<ApngSink>(path, clip, cancel);
}

}  // namespace plume
