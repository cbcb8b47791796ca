#pragma once

#include <filesystem>

#include "media/libav/libav.h"

namespace plume::av {

/// Decodes the frames of a local video file, in any order. Its functions throw InputError with only the cause.
class VideoReader {
public:
    explicit VideoReader(const std::filesystem::path& path);

    /// In seconds, from the first frame to the end of the last.
    double duration() const { return duration_; }
    /// The frame that is shown `time` seconds after the first, or the last one. It is valid until the next call.
    const AVFrame& frame_at(double time);

private:
    struct InputCloser {
        void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
    };

    double time_of(const AVFrame& frame) const;
    /// Null at the end of the stream.
    Owned<AVFrame> decode_next();
    void seek(double time);

    std::unique_ptr<AVFormatContext, InputCloser> input_;
    const AVStream* stream_ = nullptr;
    Owned<AVCodecContext> codec_;
    Owned<AVFrame> current_, next_;
    int64_t first_timestamp_ = 0;
    double frame_seconds_ = 0;
    double duration_ = 0;
};

}  // namespace plume::av
