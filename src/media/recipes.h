#pragma once

#include <string>

#include "media/clip.h"

namespace plume {

/// The encoder options for a clip in one format, and that format's limits. Muxer, encoder and pixel format are given by
/// their libav names.
struct Recipe {
    std::string_view name;  ///< For messages.
    const char* muxer = nullptr;
    const char* encoder = nullptr;  ///< Null if libav does not encode this format.
    const char* pixel_format = nullptr;
    std::string encoder_options;  ///< "key=value,key=value"
    std::string muxer_options;
    /// The frame buffer that the encoder reads.
    FrameForms form{.bytes = true};
    /// Set for a lossy encoder, which would smear the black of transparent pixels into their neighbours.
    bool bleeds = false;

    bool needs_even_size = false;
    int shortest_side = 1;
    int longest_side = 16384;
    double fastest = FrameRate::fastest;
};

Recipe mp4_recipe(const Clip& clip);
Recipe webm_recipe(const Clip& clip);
Recipe mov_recipe(const Clip& clip);
Recipe mkv_recipe(const Clip& clip);
Recipe y4m_recipe(const Clip& clip);
Recipe gif_recipe(const Clip& clip);
Recipe apng_recipe(const Clip& clip);
Recipe webp_recipe(const Clip& clip);
Recipe png_recipe(const Clip& clip);
Recipe exr_recipe(const Clip& clip);

}  // namespace plume
