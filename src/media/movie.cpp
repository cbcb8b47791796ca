#include "media/movie.h"

#include <fmt/core.h>

#include "core/stopwatch.h"
#include "media/converter.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace plume::av {
namespace {

/// Fixed rather than one per core, because an encoder's output may depend on its thread count.
constexpr int encoder_threads = 4;
/// How long an interrupt waits for the encoder's buffered frames.
constexpr double longest_flush = 0.3;

Owned<AVCodecContext> closed_encoder(const Recipe& recipe, Size size, FrameRate fps) {
    silence();
    Owned<AVCodecContext> codec = own(avcodec_alloc_context3(avcodec_find_encoder_by_name(recipe.encoder)));
    codec->width = size.width;
    codec->height = size.height;
    codec->pix_fmt = av_get_pix_fmt(recipe.pixel_format);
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

Movie::Movie(const std::filesystem::path& path, const Recipe& recipe, const Clip& clip, PendingFile::Devices devices)
    : file_(path, devices) {
    AVFormatContext* muxer = nullptr;
    check(avformat_alloc_output_context2(&muxer, nullptr, recipe.muxer, url().c_str()));
    muxer_.reset(muxer);
    open_encoder(recipe, clip);
    begin_file(recipe);
}

void Movie::add(AVFrame& frame) {
    frame.pts = frames_++;
    check(avcodec_send_frame(codec_.get(), &frame));
    while (write_packet()) continue;
}

void Movie::set_muxer_option(const char* name, int64_t value) {
    check(av_opt_set_int(muxer_->priv_data, name, value, 0));
}

void Movie::finish() {
    check(avcodec_send_frame(codec_.get(), nullptr));
    while (write_packet()) continue;
    end_file();
    file_.commit();
}

std::filesystem::path Movie::finish_early() {
    if (frames_ == 0) return {};
    const Stopwatch clock;
    check(avcodec_send_frame(codec_.get(), nullptr));
    while (write_packet() && clock.seconds() < longest_flush) continue;
    end_file();
    return file_.commit_partial();
}

/// Without the prefix, a colon in the path would be read as a protocol.
std::string Movie::url() const {
    return "file:" + file_.working_path().string();
}

void Movie::check(int result) const {
    if (result < 0) file_.fail(error_text(result));
}

void Movie::open_encoder(const Recipe& recipe, const Clip& clip) {
    codec_ = closed_encoder(recipe, clip.size, clip.fps);
    tag_colors(*codec_, codec_->pix_fmt);
    if (has_half_chroma(codec_->pix_fmt)) codec_->chroma_sample_location = AVCHROMA_LOC_LEFT;
    codec_->field_order = AV_FIELD_PROGRESSIVE;
    codec_->thread_count = encoder_threads;
    codec_->thread_type = codec_->codec_id == AV_CODEC_ID_H264 ? FF_THREAD_FRAME : FF_THREAD_SLICE;
    if ((muxer_->oformat->flags & AVFMT_GLOBALHEADER) != 0) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    check(set_options(codec_.get(), recipe.encoder_options));
    if (const int result = avcodec_open2(codec_.get(), nullptr, nullptr); result < 0) {
        file_.fail(fmt::format("{} refuses {}x{} at {} fps ({})", recipe.encoder, clip.size.width, clip.size.height,
                               clip.fps.text(), error_text(result)));
    }
}

void Movie::begin_file(const Recipe& recipe) {
    stream_ = avformat_new_stream(muxer_.get(), nullptr);
    if (stream_ == nullptr) throw std::bad_alloc();
    check(avcodec_parameters_from_context(stream_->codecpar, codec_.get()));
    // Apple's players reject libav's default tag, hev1.
    if (codec_->codec_id == AV_CODEC_ID_HEVC) stream_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    stream_->time_base = codec_->time_base;
    stream_->avg_frame_rate = codec_->framerate;
    muxer_->flags |= AVFMT_FLAG_BITEXACT;
    check(set_options(muxer_.get(), recipe.muxer_options));
    check(avio_open(&muxer_->pb, url().c_str(), AVIO_FLAG_WRITE));
    check(avformat_write_header(muxer_.get(), nullptr));
}

/// Returns false if the encoder has no packet ready.
bool Movie::write_packet() {
    const int result = avcodec_receive_packet(codec_.get(), packet_.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return false;
    check(result);
    // x265 leaves the decoding timestamps undefined in a clip too short for frame reordering.
    if (codec_->codec_id == AV_CODEC_ID_HEVC && frames_ <= 2) packet_->dts = packet_->pts;
    packet_->duration = 1;  // otherwise the last frame has no duration, and players drop it
    av_packet_rescale_ts(packet_.get(), codec_->time_base, stream_->time_base);
    check(av_interleaved_write_frame(muxer_.get(), packet_.get()));
    return true;
}

void Movie::end_file() {
    check(av_write_trailer(muxer_.get()));
    check(avio_closep(&muxer_->pb));
}

std::string encode_picture(const AVFrame& frame, const Recipe& recipe, FrameRate fps, const PendingFile& file) {
    const Owned<AVCodecContext> codec = closed_encoder(recipe, {frame.width, frame.height}, fps);
    const Owned<AVPacket> packet = own(av_packet_alloc());
    const auto check = [&file](int result) {
        if (result < 0) file.fail(error_text(result));
    };
    check(set_options(codec.get(), recipe.encoder_options));
    check(avcodec_open2(codec.get(), nullptr, nullptr));
    check(avcodec_send_frame(codec.get(), &frame));
    check(avcodec_receive_packet(codec.get(), packet.get()));
    return std::string(bytes_of(*packet));
}

}  // namespace plume::av
