#pragma once

#include <optional>
#include <string>

#include "core/frame_rate.h"
#include "core/image/frame.h"
#include "media/output/encoding_settings.h"
#include "media/output/frame_set.h"

namespace plume {

/// From here on, in pixels, encoders hold fewer frames, so that a 4K render fits in 1 GB.
inline constexpr size_t large_frame_area = size_t{3200} * 1800;

/// The properties shared by all frames of a render.
struct ClipInfo {
    Size size;
    FrameRate fps;
    EncodingSettings encoding;
    std::optional<AlphaMode> alpha;  ///< Empty for an opaque clip.
    bool loop = false;
    int64_t frame_count = 0;      ///< Length of the whole clip, even if only a part is rendered.
    FrameRange requested_frames;  ///< Before they were split into shards.
    std::string digest;           ///< Hash of the scene and of every setting that changes the pixels.
    std::string renderer;         ///< Names the OpenGL renderer and the rasterizer.
    /// Hash of what `digest` leaves out: which field has which file, and the files that assets name. Empty if the
    /// scene reads at most one file, and in frames from before it was recorded.
    std::string asset_digest;
    std::string release = PLUME_VERSION;  ///< The version of Plume that drew the frames.
    int64_t start_number = 0;             ///< The number in the name of frame 0's file.
    std::string tonemap;  ///< The name of the tone map that an EXR's light is meant for. Empty for none.

    bool has_other_assets_than(const ClipInfo& other) const {
        return !asset_digest.empty() && !other.asset_digest.empty() && asset_digest != other.asset_digest;
    }
    bool repeats() const { return loop || encoding.repeat; }
    bool has_straight_alpha() const { return alpha && alpha != AlphaMode::premultiplied; }
    /// The frame buffer to encode from, in a format that offers both 8 and 16 bits.
    PixelFormats buffers_for_bit_depth() const { return {.srgb8 = encoding.bits == 8, .srgb16 = encoding.bits == 16}; }
};

}  // namespace plume
