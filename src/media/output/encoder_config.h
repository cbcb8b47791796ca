#pragma once

#include <string>

#include "media/output/clip_info.h"

namespace plume {

/// The encoder options for a clip in one format, and that format's limits. Muxer, encoder and pixel format are given by
/// their libav names.
struct EncoderConfig {
    std::string_view name;  ///< For messages.
    const char* muxer = nullptr;
    const char* encoder = nullptr;  ///< Null if libav does not encode this format.
    const char* pixel_format = nullptr;
    std::string encoder_options;  ///< "key=value,key=value"
    std::string muxer_options;
    /// The frame buffer that the encoder reads.
    PixelFormats buffers{.srgb8 = true};
    /// Set for a lossy encoder, which would smear the black of transparent pixels into their neighbours.
    bool needs_alpha_bleed = false;

    bool needs_even_size = false;
    int min_side = 1;
    int max_side = 16384;
    double max_fps = FrameRate::max_fps;
};

EncoderConfig mp4_config(const ClipInfo& clip);
EncoderConfig webm_config(const ClipInfo& clip);
EncoderConfig mov_config(const ClipInfo& clip);
EncoderConfig mkv_config(const ClipInfo& clip);
EncoderConfig y4m_config(const ClipInfo& clip);
EncoderConfig gif_config(const ClipInfo& clip);
EncoderConfig apng_config(const ClipInfo& clip);
EncoderConfig webp_config(const ClipInfo& clip);
EncoderConfig png_config(const ClipInfo& clip);
EncoderConfig exr_config(const ClipInfo& clip);

}  // namespace plume
