#include "media/video/prores_sink.h"

#include <cmath>

#include "media/image/alpha_bleed.h"
#include "media/libav/pixel_converter.h"
#include "media/libav/video_writer.h"

namespace plume {
namespace {

constexpr int alpha_plane = 3;

uint16_t* plane_row(AVFrame& frame, int plane, int y) {
    return reinterpret_cast<uint16_t*>(frame.data[plane] + ptrdiff_t{y} * frame.linesize[plane]);
}

/// To 10-bit limited-range Y'CbCr (ITU-R BT.709, part 2, section 3). swscale puts a 16-bit white at 943, not 940.
void convert_to_yuv444p10(const Image16& image, AVFrame& frame) {
    constexpr glm::vec3 luma_weights(0.2126F, 0.7152F, 0.0722F);
    const auto code = [](float value) { return static_cast<uint16_t>(std::lrint(value)); };
    const uint16_t* pixel = image.rgba.data();
    for (int y = 0; y < frame.height; ++y) {
        uint16_t* luma_row = plane_row(frame, 0, y);
        uint16_t* cb_row = plane_row(frame, 1, y);
        uint16_t* cr_row = plane_row(frame, 2, y);
        uint16_t* alpha_row = frame.data[alpha_plane] != nullptr ? plane_row(frame, alpha_plane, y) : nullptr;
        for (int x = 0; x < frame.width; ++x, pixel += 4) {
            const glm::vec4 color = glm::vec4(pixel[0], pixel[1], pixel[2], pixel[3]) * (1.0F / 65535);
            const float luma = glm::dot(glm::vec3(color), luma_weights);
            luma_row[x] = code(64 + 876 * luma);
            cb_row[x] = code(512 + 896 / 1.8556F * (color.b - luma));
            cr_row[x] = code(512 + 896 / 1.5748F * (color.r - luma));
            if (alpha_row != nullptr) alpha_row[x] = code(1023 * color.a);
        }
    }
}

/// Alpha is run-length coded slice by slice, and the encoder omits a last run that is one pixel long. So each slice's
/// last pixel takes its left neighbour's alpha. Padding repeats the frame's last column and row.
void lengthen_last_alpha_runs(AVFrame& frame) {
    constexpr int macroblock = 16;
    constexpr int full_slice = 8 * macroblock;
    const int full_slices_end = FFALIGN(frame.width, macroblock) / full_slice * full_slice;  // shorter ones follow
    for (int top = 0; top < frame.height; top += macroblock) {
        uint16_t* alpha = plane_row(frame, alpha_plane, std::min(top + macroblock, frame.height) - 1);
        for (int end = macroblock; end <= frame.width; end += macroblock) {
            if (end % full_slice == 0 || end > full_slices_end) alpha[end - 1] = alpha[end - 2];
        }
    }
}

/// 4:4:4 and alpha need bitstream version 1, and the four bits above alpha_channel_type are reserved.
void correct_frame_header(std::span<uint8_t> packet) {
    constexpr size_t version_offset = 11;
    constexpr size_t alpha_type_offset = 25;
    packet[version_offset] = 1;
    packet[alpha_type_offset] &= 0x0fU;
}

class ProResSink final : public FrameSink {
public:
    ProResSink(const std::filesystem::path& path, const EncoderConfig& config, const ClipInfo& clip, CancelToken cancel)
        : needs_alpha_bleed_(config.needs_alpha_bleed),
          writer_(path, config, clip, cancel),
          yuv_(av::allocate_frame(clip.size, writer_.pixel_format())) {
        av::set_color_tags(*yuv_, writer_.pixel_format());
        writer_.set_packet_filter(correct_frame_header);
    }

    void write(const Frame& frame, int64_t /*frame_number*/) override {
        if (needs_alpha_bleed_) {
            bled_.srgb16 = frame.srgb16;
            bleed_alpha(bled_);
        }
        if (av_frame_make_writable(yuv_.get()) < 0) throw std::bad_alloc();
        convert_to_yuv444p10((needs_alpha_bleed_ ? bled_ : frame).srgb16, *yuv_);
        if (yuv_->data[alpha_plane] != nullptr) lengthen_last_alpha_runs(*yuv_);
        writer_.add_frame(*yuv_);
    }
    void finish() override { writer_.finish(); }
    std::filesystem::path finish_partial() override { return writer_.finish_partial(); }

private:
    bool needs_alpha_bleed_;
    av::VideoWriter writer_;
    av::Owned<AVFrame> yuv_;
    Frame bled_;
};

}  // namespace

std::unique_ptr<FrameSink> open_prores_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                            const ClipInfo& clip, CancelToken cancel) {
    return std::make_unique<ProResSink>(path, config, clip, cancel);
}

}  // namespace plume
