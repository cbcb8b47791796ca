#pragma once

#include <optional>
#include <string>

#include "core/frame.h"
#include "core/frame_rate.h"
#include "media/encoding.h"
#include "media/frame_set.h"

namespace plume {

/// The properties shared by all frames of a render.
struct Clip {
    Size size;
    FrameRate fps;
    Encoding encoding;
    std::optional<Alpha> alpha;  ///< Empty for an opaque clip.
    bool loop = false;
    int64_t frame_count = 0;  ///< Length of the whole clip, even if only a part is rendered.
    FrameRange asked;  ///< Before they were split into shards.
    std::string digest;  ///< Hash of the scene and of every setting that changes the pixels.
    std::string renderer;  ///< Names the OpenGL renderer and the rasterizer.

    bool repeats() const { return loop || encoding.repeat; }
    bool is_straight() const { return alpha && alpha != Alpha::premultiplied; }
    /// The frame buffer to encode from, in a format that offers both 8 and 16 bits.
    FrameForms chosen_form() const { return {.bytes = encoding.bits == 8, .words = encoding.bits == 16}; }
};

}  // namespace plume
