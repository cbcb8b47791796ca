#include "media/libav/pixel_converter.h"

#include <fmt/core.h>

#include <cassert>

#include "core/errors.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
}

namespace plume::av {

namespace {

constexpr int rows_per_slice = 32;

}  // namespace

PixelConverter::PixelConverter(Size size, PixelFormats buffers, AVPixelFormat format)
    : source_(allocate_frame({size.width, rows_per_slice}, buffers.srgb16 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA)),
      result_(allocate_frame(size, format)) {
    set_color_tags(*result_, format);
    std::string options = fmt::format(
        "srcw={0},srch={1},dstw={0},dsth={1},src_format={2},dst_format={3},"
        "sws_flags=bilinear+full_chroma_inp+accurate_rnd+bitexact",
        size.width, size.height, av_get_pix_fmt_name(static_cast<AVPixelFormat>(source_->format)),
        av_get_pix_fmt_name(format));
    if (has_subsampled_chroma(format)) {
        result_->chroma_location = AVCHROMA_LOC_LEFT;
        options += ",dst_h_chr_pos=0,dst_v_chr_pos=128";
    }
    const int* matrix = sws_getCoefficients(SWS_CS_ITU709);
    if (av_set_options_string(scaler_.get(), options.c_str(), "=", ",") < 0 ||
        sws_init_context(scaler_.get(), nullptr, nullptr) < 0 ||
        (is_yuv(format) && sws_setColorspaceDetails(scaler_.get(), matrix, 1, matrix, 0, 0, 1 << 16, 1 << 16) < 0)) {
        throw MachineError(
            fmt::format("libswscale cannot convert {}x{} to {}", size.width, size.height, av_get_pix_fmt_name(format)));
    }
}

AVFrame& PixelConverter::convert(const Frame& frame) {
    const bool is_16_bit = source_->format == AV_PIX_FMT_RGBA64;
    const Size size = is_16_bit ? frame.srgb16.size : frame.srgb8.size;
    assert((size == Size{result_->width, result_->height}));
    const int row_bytes = (is_16_bit ? 8 : 4) * size.width;
    const uint8_t* rows =
        is_16_bit ? reinterpret_cast<const uint8_t*>(frame.srgb16.rgba.data()) : frame.srgb8.rgba.data();
    if (av_frame_make_writable(result_.get()) < 0) throw std::bad_alloc();
    // swscale reads whole SIMD vectors past a row's end, so each slice is copied into a padded AVFrame first.
    for (int top = 0; top < size.height; top += rows_per_slice) {
        const int count = std::min(rows_per_slice, size.height - top);
        av_image_copy_plane(source_->data[0], source_->linesize[0], rows + ptrdiff_t{top} * row_bytes, row_bytes,
                            row_bytes, count);
        sws_scale(scaler_.get(), source_->data, source_->linesize, top, count, result_->data, result_->linesize);
    }
    return *result_;
}

}  // namespace plume::av
