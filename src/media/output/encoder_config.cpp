#include "media/output/encoder_config.h"

#include <fmt/core.h>

#include <cmath>

#include "media/libav/libav.h"

namespace plume {
namespace {

/// Maps quality to the constant rate factor (CRF) of x264 and x265. Lowering it by 6 doubles the file size.
double x26x_crf(const ClipInfo& clip) {
    return 47 - 0.4 * clip.encoding.quality;
}

/// Maps quality to the CRF of VP9 and AV1, from 0 to 63.
long vpx_crf(const ClipInfo& clip) {
    return std::lround(63 - 0.6 * clip.encoding.quality);
}

}  // namespace

EncoderConfig mp4_config(const ClipInfo& clip) {
    // faststart puts the index first, so that a browser can play the file while it loads.
    EncoderConfig config{
        .muxer = "mp4", .pixel_format = "yuv420p", .muxer_options = "movflags=+faststart", .needs_even_size = true};
    switch (clip.encoding.codec) {
        case Codec::h264:
            config.name = "H.264 video";
            config.encoder = "libx264";
            // Dark gradients band unless they are finely quantized. A fast preset with a low CRF serves them better
            // than a slow one with a high CRF; aq-mode 3 moves bits to dark areas, and mbtree to what stays in view.
            config.encoder_options = fmt::format(
                "preset=superfast,crf={:.2f},x264-params=aq-mode=3:mbtree=1:cpu-independent=1:{}", x26x_crf(clip),
                // At 4K, each frame that x264 looks ahead to or keeps for a thread takes about 40 MB.
                clip.size.area() < large_frame_area ? "rc-lookahead=10" : "rc-lookahead=2:bframes=0:sliced-threads=1");
            break;
        case Codec::hevc:
            config.name = "HEVC video";
            config.encoder = "libx265";
            // A short lookahead and one frame thread, because an interrupt must wait for the frames in flight.
            config.encoder_options = fmt::format(
                "preset=superfast,crf={:.2f},x265-params=aq-mode=3:aq-strength=1:frame-threads=1:rc-lookahead=5:info=0:"
                "log-level=none",
                x26x_crf(clip));
            config.min_side = 16;
            break;
        case Codec::av1:
            config.name = "AV1 video";
            config.encoder = "libaom-av1";
            config.encoder_options =
                fmt::format("usage=realtime,cpu-used=7,row-mt=1,lag-in-frames=0,b=0,crf={}", vpx_crf(clip));
            break;
    }
    return config;
}

EncoderConfig webm_config(const ClipInfo& clip) {
    // The default lag is 25 frames, which would take seconds to flush after an interrupt.
    return {
        .name = "VP9 video",
        .muxer = "webm",
        .encoder = "libvpx-vp9",
        .pixel_format = clip.alpha ? "yuva420p" : "yuv420p",
        .encoder_options = fmt::format("deadline=good,cpu-used=5,row-mt=1,lag-in-frames=0,b=0,crf={}", vpx_crf(clip)),
        .needs_alpha_bleed = clip.has_straight_alpha()};
}

EncoderConfig mov_config(const ClipInfo& clip) {
    // A fixed quantizer is several times faster than rate control towards Apple's bit rate.
    const long quantizer = std::lround(16 - 0.15 * clip.encoding.quality);
    return {.name = "ProRes 4444 video",
            .muxer = "mov",
            .encoder = "prores_ks",
            .pixel_format = clip.alpha ? "yuva444p10le" : "yuv444p10le",
            .encoder_options =
                fmt::format("profile=4444,vendor=apl0,flags=+qscale,global_quality={}", quantizer * FF_QP2LAMBDA),
            .buffers = {.srgb16 = true},
            .needs_alpha_bleed = clip.has_straight_alpha()};
}

EncoderConfig mkv_config(const ClipInfo& clip) {
    const bool is_16_bit = clip.encoding.bits == 16;
    // FFV1 version 3 adds checksums and parallel slices, but a tiny frame cannot be sliced.
    const int version = std::min(clip.size.width, clip.size.height) >= 16 ? 3 : 1;
    return {.name = "lossless FFV1 video",
            .muxer = "matroska",
            .encoder = "ffv1",
            .pixel_format = is_16_bit ? (clip.alpha ? "gbrap16le" : "gbrp16le") : (clip.alpha ? "bgra" : "bgr0"),
            .encoder_options = fmt::format("level={},g=1", version),
            .buffers = clip.buffers_for_bit_depth()};
}

EncoderConfig y4m_config(const ClipInfo& /*clip*/) {
    return {.name = "raw Y4M video"};
}

EncoderConfig gif_config(const ClipInfo& clip) {
    return {.name = "GIF animation",
            .muxer = "gif",
            .encoder = "gif",
            .pixel_format = "pal8",
            .muxer_options = clip.repeats() ? "loop=0" : "loop=-1",
            .max_fps = 50};  // browsers show a frame of under 20 ms for 100 ms
}

EncoderConfig apng_config(const ClipInfo& /*clip*/) {
    return {.name = "APNG animation"};
}

EncoderConfig webp_config(const ClipInfo& /*clip*/) {
    return {.name = "WebP animation", .max_side = 16383, .max_fps = 90};  // as for GIF, below 11 ms
}

EncoderConfig png_config(const ClipInfo& clip) {
    if (clip.encoding.bits == 8) return {.name = "PNG images"};
    return {.name = "16-bit PNG images",
            .encoder = "png",
            .pixel_format = clip.alpha ? "rgba64be" : "rgb48be",
            .encoder_options = "pred=up,compression_level=1",
            .buffers = {.srgb16 = true}};
}

EncoderConfig exr_config(const ClipInfo& /*clip*/) {
    return {.name = "OpenEXR images", .buffers = {.linear = true}};
}

}  // namespace plume
