#include "media/libav/rgba_converter.h"

namespace plume::av {
namespace {

template <class ImageType>
ImageType to_packed_rgba(const AVFrame& frame, Size size, AVPixelFormat format) {
    const auto source = static_cast<AVPixelFormat>(frame.format);
    const bool is_resized = size != Size{frame.width, frame.height};
    const int filter = is_resized ? SWS_AREA : (is_yuv(source) ? SWS_BILINEAR : SWS_POINT);
    const Owned<AVFrame> padded = allocate_frame(size, format);
    const auto scaler =
        own(sws_getContext(frame.width, frame.height, source, size.width, size.height, format,
                           filter | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND | SWS_BITEXACT, nullptr, nullptr, nullptr));
    if (is_yuv(source)) {
        const int guess = frame.height >= 720 ? SWS_CS_ITU709 : SWS_CS_ITU601;
        const int* matrix = sws_getCoefficients(frame.colorspace == AVCOL_SPC_UNSPECIFIED ? guess : frame.colorspace);
        sws_setColorspaceDetails(scaler.get(), matrix, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0, matrix, 1, 0,
                                 1 << 16, 1 << 16);
    }
    sws_scale(scaler.get(), frame.data, frame.linesize, 0, frame.height, padded->data, padded->linesize);

    ImageType image{size, {}};
    image.rgba.reserve(4 * size.area());
    for (ptrdiff_t y = 0; y < size.height; ++y) {
        const auto* row = reinterpret_cast<decltype(image.rgba.data())>(padded->data[0] + y * padded->linesize[0]);
        image.rgba.insert(image.rgba.end(), row, row + 4 * size.width);
    }
    return image;
}

}  // namespace

Image to_rgba8(const AVFrame& frame, Size size) {
    return to_packed_rgba<Image>(frame, size, AV_PIX_FMT_RGBA);
}

Image16 to_rgba16(const AVFrame& frame, Size size) {
    return to_packed_rgba<Image16>(frame, size, AV_PIX_FMT_RGBA64);
}

}  // namespace plume::av
