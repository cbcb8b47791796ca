#include "media/libav/image_decoder.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "media/image/side_limit.h"

namespace plume::av {

Owned<AVFrame> decode_image(std::string_view bytes, const FileSignature& signature, int max_side) {
    disable_logging();
    const auto packet = own(av_packet_alloc());  // a copy, since decoders need padding after the bytes
    if (av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
    std::ranges::copy(bytes, packet->data);

    const AVCodec* decoder = avcodec_find_decoder(signature.codec);
    if (decoder == nullptr) throw MachineError(fmt::format("this libavcodec has no {} decoder", signature.name));
    const auto codec = own(avcodec_alloc_context3(decoder));
    // libav includes each row's padding when it counts pixels.
    codec->max_pixels = int64_t{max_side} * (max_side + 64);
    codec->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    codec->flags |= AV_CODEC_FLAG_BITEXACT;

    auto frame = own(av_frame_alloc());
    if (avcodec_open2(codec.get(), nullptr, nullptr) < 0 || avcodec_send_packet(codec.get(), packet.get()) < 0 ||
        avcodec_receive_frame(codec.get(), frame.get()) < 0) {
        throw InputError(
            fmt::format("the {} is damaged, cut short, or over {} pixels a side", signature.name, max_side));
    }
    check_image_sides({frame->width, frame->height}, max_side);
    return frame;
}

}  // namespace plume::av
