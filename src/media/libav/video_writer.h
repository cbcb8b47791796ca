#pragma once

#include <exception>
#include <span>

#include "media/libav/libav.h"
#include "media/output/atomic_file.h"
#include "media/output/encoder_config.h"

namespace plume::av {

/// A libav encoder and muxer that write one video file. Deterministic: the same frames give the same bytes.
class VideoWriter {
public:
    VideoWriter(const std::filesystem::path& path, const EncoderConfig& config, const ClipInfo& clip,
                CancelToken cancel, AtomicFile::SpecialFiles special_files = AtomicFile::SpecialFiles::write_directly);

    AVPixelFormat pixel_format() const { return codec_->pix_fmt; }
    void add_frame(AVFrame& frame);
    void set_muxer_option(const char* name, int64_t value);
    /// `filter` may change each encoded packet's bytes before it is muxed.
    void set_packet_filter(void (*filter)(std::span<uint8_t>)) { packet_filter_ = filter; }
    void finish();
    /// Returns the partial file, or an empty path if there is none. Frames buffered in a slow encoder may be lost.
    std::filesystem::path finish_partial();

private:
    std::string url() const;
    void check(int result) const;
    void open_encoder(const EncoderConfig& config, const ClipInfo& clip);
    void open_stream();
    void write_header(const EncoderConfig& config);
    bool write_packet();
    void write_trailer();

    AtomicFile file_;
    Owned<AVIOContext> stream_io_;
    std::exception_ptr stream_failure_;  ///< Held here, since it cannot be thrown through libav.
    Owned<AVFormatContext> muxer_;
    Owned<AVCodecContext> codec_;
    Owned<AVPacket> packet_ = own(av_packet_alloc());
    AVStream* stream_ = nullptr;
    void (*packet_filter_)(std::span<uint8_t>) = nullptr;
    int64_t frame_count_ = 0;
};

/// Encodes one frame and returns the image file's bytes. Throws MachineError that names `file`.
std::string encode_image(const AVFrame& frame, const EncoderConfig& config, FrameRate fps, const AtomicFile& file);

}  // namespace plume::av
