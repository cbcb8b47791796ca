#include "media/libav/video_reader.h"

#include <fmt/format.h>

#include <utility>
#include "core/errors.h"

namespace plume::av {
namespace {

constexpr int64_t max_video_pixels = int64_t{8192} * 8256;
/// A time further ahead than this is sought, and not decoded towards.
constexpr double max_skip_seconds = 2;

AVFormatContext* open_input(const std::filesystem::path& path) {
    disable_logging();
    // Playlists and the like could name other files, or a server.
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", "mov,matroska,avi,mxf,yuv4mpegpipe,gif", 0);
    AVFormatContext* input = nullptr;
    const int status = avformat_open_input(&input, ("file:" + path.string()).c_str(), nullptr, &options);
    av_dict_free(&options);
    if (status < 0)
        throw InputError(
            fmt::format("it is no MP4, MOV, MKV, WebM, AVI, MXF, Y4M or GIF video ({})", error_text(status)));
    return input;
}

}  // namespace

VideoReader::VideoReader(const std::filesystem::path& path) : input_(open_input(path)) {
    const AVCodec* decoder = nullptr;
    const int index = avformat_find_stream_info(input_.get(), nullptr) < 0
                          ? -1
                          : av_find_best_stream(input_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &decoder, 0);
    if (index < 0) throw InputError("it has no video that this libavcodec can decode");
    stream_ = input_->streams[index];
    if (const AVCodecParameters& video = *stream_->codecpar; int64_t{video.width} * video.height > max_video_pixels) {
        throw InputError(fmt::format("it is {}x{}, and a frame may have {} million pixels at most", video.width,
                                     video.height, max_video_pixels / 1'000'000));
    }
    codec_ = own(avcodec_alloc_context3(decoder));
    codec_->max_pixels = max_video_pixels;
    codec_->flags |= AV_CODEC_FLAG_BITEXACT;
    if (avcodec_parameters_to_context(codec_.get(), stream_->codecpar) < 0 ||
        avcodec_open2(codec_.get(), nullptr, nullptr) < 0)
        throw InputError("its decoder could not be opened");

    current_ = decode_next();
    if (!current_) throw InputError("it has no frames");
    first_timestamp_ = current_->best_effort_timestamp;
    next_ = decode_next();
    const AVRational rate = av_guess_frame_rate(input_.get(), input_->streams[index], nullptr);
    frame_seconds_ = rate.num > 0 ? 1 / av_q2d(rate) : 0;
    duration_ = stream_->duration > 0 ? static_cast<double>(stream_->duration) * av_q2d(stream_->time_base)
                                      : static_cast<double>(std::max<int64_t>(input_->duration, 0)) / AV_TIME_BASE;
}

double VideoReader::time_of(const AVFrame& frame) const {
    return (static_cast<double>(frame.best_effort_timestamp) - static_cast<double>(first_timestamp_)) *
           av_q2d(stream_->time_base);
}

Owned<AVFrame> VideoReader::decode_next() {
    Owned<AVFrame> frame = own(av_frame_alloc());
    const Owned<AVPacket> packet = own(av_packet_alloc());
    for (;;) {
        int status = avcodec_receive_frame(codec_.get(), frame.get());
        if (status == 0) return frame;
        if (status == AVERROR_EOF) return nullptr;
        if (status == AVERROR(EAGAIN)) {
            av_packet_unref(packet.get());
            status = av_read_frame(input_.get(), packet.get());
            if (status == AVERROR_EOF || (status == 0 && packet->stream_index == stream_->index))
                status = avcodec_send_packet(codec_.get(), status == 0 ? packet.get() : nullptr);
        }
        if (status < 0) throw InputError(fmt::format("it is damaged or cut short ({})", error_text(status)));
    }
}

void VideoReader::seek(double time) {
    // A keyframe is indexed by when it is decoded, so the first frame to be shown after it may be too late.
    for (double lead = 0;; lead = 2 * lead + 0.5) {
        const double wanted = std::max(time - lead, 0.0);
        const int64_t timestamp = first_timestamp_ + std::llround(wanted / av_q2d(stream_->time_base));
        if (av_seek_frame(input_.get(), stream_->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0) {
            avcodec_flush_buffers(codec_.get());
            Owned<AVFrame> found = decode_next();
            if (found && (time_of(*found) <= time || wanted == 0)) {
                current_ = std::move(found);
                next_ = decode_next();
                return;
            }
        }
        if (wanted == 0) throw InputError("it cannot be sought in");
    }
}

const AVFrame& VideoReader::frame_at(double time) {
    time = std::max(time, 0.0) + 0.25 * frame_seconds_;  // Matroska rounds its times to milliseconds
    if (time < time_of(*current_) || (next_ && time > time_of(*next_) + max_skip_seconds))
        seek(std::min(time, std::max(duration_, 0.0)));
    while (next_ && time_of(*next_) <= time) current_ = std::exchange(next_, decode_next());
    return *current_;
}

}  // namespace plume::av
