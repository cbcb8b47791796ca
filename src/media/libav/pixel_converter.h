#pragma once

#include "core/image/frame.h"
#include "media/libav/libav.h"

namespace plume::av {

/// Sets the colour metadata of a codec context or a frame. Tags convert nothing, so they must match `PixelConverter`.
template <class CodecOrFrame>
void set_color_tags(CodecOrFrame& target, AVPixelFormat format) {
    const bool is_yuv = av::is_yuv(format);
    target.sample_aspect_ratio = {1, 1};
    target.colorspace = is_yuv ? AVCOL_SPC_BT709 : AVCOL_SPC_RGB;
    target.color_primaries = AVCOL_PRI_BT709;
    target.color_trc = AVCOL_TRC_IEC61966_2_1;
    target.color_range = is_yuv ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
}

/// Converts 8- or 16-bit RGBA to an encoder's pixel format. RGB is exact, and YUV is limited-range BT.709 (swscale's
/// default would be BT.601).
class PixelConverter {
public:
    PixelConverter(Size size, PixelFormats buffers, AVPixelFormat format);

    /// The result is valid until the next call.
    AVFrame& convert(const Frame& frame);

private:
    Owned<AVFrame> source_;
    Owned<AVFrame> result_;
    Owned<SwsContext> scaler_ = own(sws_alloc_context());
};

}  // namespace plume::av
