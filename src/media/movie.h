#pragma once

#include "media/libav.h"
#include "media/pending_file.h"
#include "media/recipes.h"

namespace plume::av {

/// A libav encoder and muxer that write one video file. Deterministic: the same frames give the same bytes.
class Movie {
public:
    Movie(const std::filesystem::path& path, const Recipe& recipe, const Clip& clip,
          PendingFile::Devices devices = PendingFile::Devices::written);

    AVPixelFormat pixel_format() const { return codec_->pix_fmt; }
    void add(AVFrame& frame);
    void set_muxer_option(const char* name, int64_t value);
    void finish();
    /// Returns the partial file, or an empty path if there is none. Frames buffered in a slow encoder may be lost.
    std::filesystem::path finish_early();

private:
    std::string url() const;
    void check(int result) const;
    void open_encoder(const Recipe& recipe, const Clip& clip);
    void begin_file(const Recipe& recipe);
    bool write_packet();
    void end_file();

    PendingFile file_;
    Owned<AVFormatContext> muxer_;
    Owned<AVCodecContext> codec_;
    Owned<AVPacket> packet_ = own(av_packet_alloc());
    AVStream* stream_ = nullptr;
    int64_t frames_ = 0;
};

/// Encodes one frame and returns the image file's bytes. Throws MachineError that names `file`.
std::string encode_picture(const AVFrame& frame, const Recipe& recipe, FrameRate fps, const PendingFile& file);

}  // namespace plume::av
