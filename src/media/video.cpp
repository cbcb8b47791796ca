#include "media/video.h"

#include <fmt/core.h>

#include <cassert>

#include "core/errors.h"
#include "media/libav.h"
#include "media/pending_file.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
}

namespace plume {
namespace {

/// x264's output depends on its thread count, so that does not follow the machine.
constexpr int encoder_threads = 4;

/// Tags convert nothing: they must say what `YuvConverter` did.
template <class CodecOrFrame>
void describe_pictures(CodecOrFrame& target, Size size) {
    target.width = size.width;
    target.height = size.height;
    target.sample_aspect_ratio = {1, 1};
    target.colorspace = AVCOL_SPC_BT709;
    target.color_primaries = AVCOL_PRI_BT709;
    target.color_trc = AVCOL_TRC_IEC61966_2_1;
    target.color_range = AVCOL_RANGE_MPEG;
}

/// To 4:2:0 in BT.709's limited range. Left to itself swscale would use BT.601.
class YuvConverter {
public:
    explicit YuvConverter(Size size)
        : rgba_(av::blank_frame(size, AV_PIX_FMT_RGBA)), yuv_(av::blank_frame(size, AV_PIX_FMT_YUV420P)) {
        describe_pictures(*yuv_, size);
        yuv_->chroma_location = AVCHROMA_LOC_LEFT;

        const std::string options = fmt::format(
            "srcw={0},srch={1},dstw={0},dsth={1},src_format=rgba,dst_format=yuv420p,"
            "sws_flags=bilinear+full_chroma_inp+accurate_rnd+bitexact,dst_h_chr_pos=0,dst_v_chr_pos=128",
            size.width, size.height);
        const int* matrix = sws_getCoefficients(SWS_CS_ITU709);
        if (av_set_options_string(scaler_.get(), options.c_str(), "=", ",") < 0 ||
            sws_init_context(scaler_.get(), nullptr, nullptr) < 0 ||
            sws_setColorspaceDetails(scaler_.get(), matrix, 1, matrix, 0, 0, 1 << 16, 1 << 16) < 0) {
            throw MachineError(fmt::format("libswscale cannot convert {}x{} to YUV", size.width, size.height));
        }
    }

    AVFrame& convert(const Image& image) {
        assert((image.size == Size{yuv_->width, yuv_->height}));
        // swscale reads whole vectors, so it needs the padding that a frame has.
        const int row_bytes = 4 * image.size.width;
        av_image_copy_plane(rgba_->data[0], rgba_->linesize[0], image.rgba.data(), row_bytes, row_bytes,
                            image.size.height);
        if (av_frame_make_writable(yuv_.get()) < 0) throw std::bad_alloc();
        sws_scale(scaler_.get(), rgba_->data, rgba_->linesize, 0, image.size.height, yuv_->data, yuv_->linesize);
        return *yuv_;
    }

private:
    av::Owned<AVFrame> rgba_;
    av::Owned<AVFrame> yuv_;
    av::Owned<SwsContext> scaler_ = av::own(sws_alloc_context());
};

class VideoSink final : public FrameSink {
public:
    VideoSink(const std::filesystem::path& path, const VideoFormat& format, const Clip& clip)
        : path_(path), file_(path), converter_(clip.size) {
        AVFormatContext* muxer = nullptr;
        check(avformat_alloc_output_context2(&muxer, nullptr, format.muxer, url().c_str()));
        muxer_.reset(muxer);
        open_encoder(format, clip);
        begin_file();
    }

    bool takes_any_order() const override { return false; }

    void write(const Image& image, int64_t /*frame*/) override {
        AVFrame& frame = converter_.convert(image);
        frame.pts = frames_written_++;
        encode(&frame);
    }

    void finish() override {
        end_file();
        file_.commit();
    }

    std::filesystem::path finish_early() override {
        if (frames_written_ == 0) return {};
        end_file();
        file_.commit_as(partial_path(path_));
        return partial_path(path_);
    }

private:
    /// Without the prefix, a colon in the path would be read as a protocol.
    std::string url() const { return "file:" + file_.working_path().string(); }

    void check(int result) const {
        if (result < 0) file_.fail(av::error_text(result));
    }

    void open_encoder(const VideoFormat& format, const Clip& clip) {
        codec_ = av::own(avcodec_alloc_context3(avcodec_find_encoder_by_name(format.encoder)));
        describe_pictures(*codec_, clip.size);
        codec_->pix_fmt = AV_PIX_FMT_YUV420P;
        codec_->chroma_sample_location = AVCHROMA_LOC_LEFT;
        codec_->framerate = {clip.fps.numerator, clip.fps.denominator};
        codec_->time_base = av_inv_q(codec_->framerate);
        codec_->thread_count = encoder_threads;
        codec_->thread_type = FF_THREAD_FRAME;
        codec_->flags |= AV_CODEC_FLAG_BITEXACT;
        if ((muxer_->oformat->flags & AVFMT_GLOBALHEADER) != 0) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
        check(av_set_options_string(codec_->priv_data, format.options(clip.encoding).c_str(), "=", ","));
        if (const int result = avcodec_open2(codec_.get(), nullptr, nullptr); result < 0) {
            file_.fail(fmt::format("{} refuses {}x{} at {} fps ({})", format.encoder, clip.size.width, clip.size.height,
                                   clip.fps.text(), av::error_text(result)));
        }
    }

    void begin_file() {
        stream_ = avformat_new_stream(muxer_.get(), nullptr);
        if (stream_ == nullptr) throw std::bad_alloc();
        check(avcodec_parameters_from_context(stream_->codecpar, codec_.get()));
        stream_->time_base = codec_->time_base;
        stream_->avg_frame_rate = codec_->framerate;
        muxer_->flags |= AVFMT_FLAG_BITEXACT;
        // The index goes first, so that a browser can play the file while it loads. Other muxers lack the option.
        av_opt_set(muxer_->priv_data, "movflags", "+faststart", 0);
        check(avio_open(&muxer_->pb, url().c_str(), AVIO_FLAG_WRITE));
        check(avformat_write_header(muxer_.get(), nullptr));
    }

    /// Null flushes the frames that the encoder holds back.
    void encode(const AVFrame* frame) {
        check(avcodec_send_frame(codec_.get(), frame));
        while (true) {
            const int result = avcodec_receive_packet(codec_.get(), packet_.get());
            if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
            check(result);
            packet_->duration = 1;  // or the last frame has no length, and players drop it
            av_packet_rescale_ts(packet_.get(), codec_->time_base, stream_->time_base);
            check(av_interleaved_write_frame(muxer_.get(), packet_.get()));
        }
    }

    void end_file() {
        encode(nullptr);
        check(av_write_trailer(muxer_.get()));
        check(avio_closep(&muxer_->pb));
    }

    std::filesystem::path path_;
    PendingFile file_;
    YuvConverter converter_;
    av::Owned<AVFormatContext> muxer_;
    av::Owned<AVCodecContext> codec_;
    av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
    AVStream* stream_ = nullptr;
    int64_t frames_written_ = 0;
};

}  // namespace

bool can_encode(const VideoFormat& format) {
    return avcodec_find_encoder_by_name(format.encoder) != nullptr;
}

std::unique_ptr<FrameSink> open_video(const std::filesystem::path& path, const VideoFormat& format, const Clip& clip) {
    av::silence();
    return std::make_unique<VideoSink>(path, format, clip);
}

std::filesystem::path partial_path(const std::filesystem::path& path) {
    return std::filesystem::path(path).replace_extension(".partial" + path.extension().string());
}

std::string x264_options(const Encoding& encoding) {
    // Dark gradients band unless they are finely quantised. A quick search with a low CRF serves them better than a
    // slow one with a high CRF; aq-mode 3 moves bits to the dark, and the macroblock tree to what stays in view.
    return fmt::format("preset=superfast,crf={:.2f},x264-params=aq-mode=3:mbtree=1:rc-lookahead=10:cpu-independent=1",
                       47 - 0.4 * encoding.quality);
}

}  // namespace plume
