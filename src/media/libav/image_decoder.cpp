#include "media/libav/image_decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "core/errors.h"
#include "core/files.h"

namespace plume::av {
namespace {

constexpr size_t max_image_mebibytes = 1024;

const FileSignature& match_signature(std::string_view bytes, const std::array<FileSignature, 2>& accepted) {
    for (const FileSignature& signature : accepted) {
        if (bytes.starts_with(signature.magic)) return signature;
    }
    throw InputError(fmt::format("it is neither a {} nor {} {}", accepted[0].name,
                                 accepted[1].name.starts_with('E') ? "an" : "a", accepted[1].name));
}

}  // namespace

Owned<AVPacket> read_packet(const std::filesystem::path& path) {
    const std::string bytes = read_file(path, max_image_mebibytes);
    auto packet = own(av_packet_alloc());
    if (av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
    std::ranges::copy(bytes, packet->data);
    return packet;
}

Owned<AVFrame> decode_image(const AVPacket& file, const std::array<FileSignature, 2>& accepted, int max_side) {
    disable_logging();
    const FileSignature& signature = match_signature(bytes_of(file), accepted);
    const AVCodec* decoder = avcodec_find_decoder(signature.codec);
    if (decoder == nullptr) throw MachineError(fmt::format("this libavcodec has no {} decoder", signature.name));
    const auto codec = own(avcodec_alloc_context3(decoder));
    // libav includes each row's padding when it counts pixels.
    codec->max_pixels = int64_t{max_side} * (max_side + 64);
    codec->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    codec->flags |= AV_CODEC_FLAG_BITEXACT;

    auto frame = own(av_frame_alloc());
    if (avcodec_open2(codec.get(), nullptr, nullptr) < 0 || avcodec_send_packet(codec.get(), &file) < 0 ||
        avcodec_receive_frame(codec.get(), frame.get()) < 0) {
        throw InputError(
            fmt::format("the {} is damaged, cut short, or over {} pixels a side", signature.name, max_side));
    }
    if (std::max(frame->width, frame->height) > max_side) {
        throw InputError(
            fmt::format("it is {}x{}, and a side may be {} pixels at most", frame->width, frame->height, max_side));
    }
    return frame;
}

}  // namespace plume::av
