#pragma once

#include "core/image/frame.h"
#include "media/libav/libav.h"

namespace plume::av {

/// A decoded frame as packed RGBA of this size, with no change of transfer function. YUV is converted by the frame's
/// own matrix and range. If it names no matrix, HD video is taken to be BT.709 and all else BT.601.
Image to_rgba8(const AVFrame& frame, Size size);
Image16 to_rgba16(const AVFrame& frame, Size size);

}  // namespace plume::av
