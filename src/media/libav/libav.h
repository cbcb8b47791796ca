#pragma once

/// RAII ownership of FFmpeg's (libav's) objects, and small helpers. Private to the media module.

#include <array>
#include <memory>
#include <new>
#include <string>
#include <string_view>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include "core/image/image.h"

namespace plume::av {

struct Deleter {
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
    void operator()(AVIOContext* custom_io) const {
        av_freep(&custom_io->buffer);
        avio_context_free(&custom_io);
    }
    void operator()(AVFormatContext* muxer) const {
        if ((muxer->flags & AVFMT_FLAG_CUSTOM_IO) == 0) avio_closep(&muxer->pb);
        avformat_free_context(muxer);
    }
};

template <class T>
using Owned = std::unique_ptr<T, Deleter>;

template <class T>
Owned<T> own(T* allocated) {
    if (allocated == nullptr) throw std::bad_alloc();
    return Owned<T>(allocated);
}

inline Owned<AVFrame> allocate_frame(Size size, AVPixelFormat format) {
    Owned<AVFrame> frame = own(av_frame_alloc());
    frame->width = size.width;
    frame->height = size.height;
    frame->format = format;
    if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
    return frame;
}

inline bool is_yuv(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(format);
    return descriptor.nb_components >= 3 && (descriptor.flags & AV_PIX_FMT_FLAG_RGB) == 0;
}

inline bool has_subsampled_chroma(AVPixelFormat format) {
    return av_pix_fmt_desc_get(format)->log2_chroma_w > 0;
}

inline std::string_view bytes_of(const AVPacket& packet) {
    return {reinterpret_cast<const char*>(packet.data), static_cast<size_t>(packet.size)};
}

/// Failures reach the user as our own messages, so libav need print nothing.
inline void disable_logging() {
    av_log_set_level(AV_LOG_QUIET);
}

inline std::string error_text(int code) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(code, text.data(), text.size());
    return text.data();
}

}  // namespace plume::av
