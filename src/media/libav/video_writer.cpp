#include "media/libav/video_writer.h"

#include <fmt/core.h>

#include "core/stopwatch.h"
#include "media/libav/pixel_converter.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace plume::av {
namespace {

/// Fixed rather than one per core, because an encoder's output may depend on its thread count.
constexpr int encoder_threads = 4;
/// How long an interrupt waits for the encoder's buffered frames.
constexpr double max_flush_seconds = 0.3;

Owned<AVCodecContext> allocate_encoder(const EncoderConfig& config, Size size, FrameRate fps) {
    disable_logging();
    Owned<AVCodecContext> codec = own(avcodec_alloc_context3(avcodec_find_encoder_by_name(config.encoder)));
    codec->width = size.width;
    codec->height = size.height;
    codec->pix_fmt = av_get_pix_fmt(config.pixel_format);
    codec->framerate = {fps.numerator, fps.denominator};
    codec->time_base = av_inv_q(codec->framerate);
    codec->flags |= AV_CODEC_FLAG_BITEXACT;
    return codec;
}

/// Sets both libav's generic options and the private ones of the encoder or muxer.
int set_options(void* context, const std::string& options) {
    return av_set_options_string(context, options.c_str(), "=", ",");
}

}  // namespace

VideoWriter::VideoWriter(const std::filesystem::path& path, const EncoderConfig& config, const ClipInfo& clip,
                         CancelToken cancel, AtomicFile::SpecialFiles special_files)
    : file_(path, cancel, special_files) {
    AVFormatContext* muxer = nullptr;
    check(avformat_alloc_output_context2(&muxer, nullptr, config.muxer, url().c_str()));
    muxer_.reset(muxer);
    open_encoder(config, clip);
    write_header(config);
}

void VideoWriter::add_frame(AVFrame& frame) {
    frame.pts = frame_count_++;
    check(avcodec_send_frame(codec_.get(), &frame));
    while (write_packet()) continue;
}

void VideoWriter::set_muxer_option(const char* name, int64_t value) {
    check(av_opt_set_int(muxer_->priv_data, name, value, 0));
}

void VideoWriter::finish() {
    check(avcodec_send_frame(codec_.get(), nullptr));
    while (write_packet()) continue;
    write_trailer();
    file_.commit();
}

std::filesystem::path VideoWriter::finish_partial() {
    if (frame_count_ == 0) return {};
    const Stopwatch stopwatch;
    check(avcodec_send_frame(codec_.get(), nullptr));
    while (write_packet() && stopwatch.seconds() < max_flush_seconds) continue;
    write_trailer();
    return file_.commit_partial();
}

/// Without the prefix, a colon in the path would be read as a protocol.
std::string VideoWriter::url() const {
    return "file:" + file_.working_path().string();
}

void VideoWriter::check(int result) const {
    if (stream_failure_) std::rethrow_exception(stream_failure_);
    if (result < 0) file_.fail(error_text(result));
}

void VideoWriter::open_encoder(const EncoderConfig& config, const ClipInfo& clip) {
    codec_ = allocate_encoder(config, clip.size, clip.fps);
    set_color_tags(*codec_, codec_->pix_fmt);
    if (has_subsampled_chroma(codec_->pix_fmt)) codec_->chroma_sample_location = AVCHROMA_LOC_LEFT;
    codec_->field_order = AV_FIELD_PROGRESSIVE;
    codec_->thread_count = encoder_threads;
    codec_->thread_type = codec_->codec_id == AV_CODEC_ID_H264 ? FF_THREAD_FRAME : FF_THREAD_SLICE;
    if ((muxer_->oformat->flags & AVFMT_GLOBALHEADER) != 0) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    check(set_options(codec_.get(), config.encoder_options));
    if (const int result = avcodec_open2(codec_.get(), nullptr, nullptr); result < 0) {
        file_.fail(fmt::format("{} refuses {}x{} at {} fps ({})", config.encoder, clip.size.width, clip.size.height,
                               clip.fps.to_string(), error_text(result)));
    }
}

/// libav's own writes to a stalled pipe could not be cancelled, so they go through `file_`.
void VideoWriter::open_stream() {
    constexpr int buffer_size = 1 << 16;
    // `auto*`, because the bytes are const from FFmpeg 7 on.
    const auto write = [](void* opaque, auto* bytes, int size) -> int {
        VideoWriter& writer = *static_cast<VideoWriter*>(opaque);
        try {
            writer.file_.write({reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)});
            return size;
        } catch (...) {
            writer.stream_failure_ = std::current_exception();
            return AVERROR(EIO);
        }
    };
    auto* buffer = static_cast<unsigned char*>(av_malloc(buffer_size));
    if (buffer == nullptr) throw std::bad_alloc();
    stream_io_ = own(avio_alloc_context(buffer, buffer_size, 1, this, nullptr, write, nullptr));
    muxer_->pb = stream_io_.get();
    muxer_->flags |= AVFMT_FLAG_CUSTOM_IO;
    // MP4 and MOV can be written without seeking only in fragments.
    if (av_opt_find(muxer_->priv_data, "movflags", nullptr, 0, 0) != nullptr) {
        check(set_options(muxer_.get(), "movflags=frag_keyframe+delay_moov+default_base_moof"));
    }
}

void VideoWriter::write_header(const EncoderConfig& config) {
    stream_ = avformat_new_stream(muxer_.get(), nullptr);
    if (stream_ == nullptr) throw std::bad_alloc();
    check(avcodec_parameters_from_context(stream_->codecpar, codec_.get()));
    // Apple's players reject libav's default tag, hev1.
    if (codec_->codec_id == AV_CODEC_ID_HEVC) stream_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    stream_->time_base = codec_->time_base;
    stream_->avg_frame_rate = codec_->framerate;
    muxer_->flags |= AVFMT_FLAG_BITEXACT;
    check(set_options(muxer_.get(), config.muxer_options));
    if (file_.is_stream()) {
        open_stream();
    } else {
        check(avio_open(&muxer_->pb, url().c_str(), AVIO_FLAG_WRITE));
    }
    check(avformat_write_header(muxer_.get(), nullptr));
}

/// Returns false if the encoder has no packet ready.
bool VideoWriter::write_packet() {
    const int result = avcodec_receive_packet(codec_.get(), packet_.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return false;
    check(result);
    if (packet_filter_ != nullptr) {
        check(av_packet_make_writable(packet_.get()));
        packet_filter_({packet_->data, static_cast<size_t>(packet_->size)});
    }
    // x265 leaves the decoding timestamps undefined in a clip too short for frame reordering.
    if (codec_->codec_id == AV_CODEC_ID_HEVC && frame_count_ <= 2) packet_->dts = packet_->pts;
    packet_->duration = 1;  // otherwise the last frame has no duration, and players drop it
    av_packet_rescale_ts(packet_.get(), codec_->time_base, stream_->time_base);
    check(av_interleaved_write_frame(muxer_.get(), packet_.get()));
    return true;
}

void VideoWriter::write_trailer() {
    check(av_write_trailer(muxer_.get()));
    if (!stream_io_) check(avio_closep(&muxer_->pb));
}

std::string encode_image(const AVFrame& frame, const EncoderConfig& config, FrameRate fps, const AtomicFile& file) {
    const Owned<AVCodecContext> codec = allocate_encoder(config, {frame.width, frame.height}, fps);
    const Owned<AVPacket> packet = own(av_packet_alloc());
    const auto check = [&file](int result) {
        if (result < 0) file.fail(error_text(result));
    };
    check(set_options(codec.get(), config.encoder_options));
    check(avcodec_open2(codec.get(), nullptr, nullptr));
    check(avcodec_send_frame(codec.get(), &frame));
    check(avcodec_receive_packet(codec.get(), packet.get()));
    return std::string(bytes_of(*packet));
}

}  // namespace plume::av
