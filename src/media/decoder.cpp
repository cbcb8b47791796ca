#include "media/decoder.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "core/errors.h"

namespace plume::av {
namespace {

constexpr uintmax_t largest_file = 1 << 30;

const Signature& signature_of(std::string_view bytes, const std::array<Signature, 2>& kinds) {
    for (const Signature& signature : kinds) {
        if (bytes.starts_with(signature.magic)) return signature;
    }
    throw InputError(fmt::format("it is neither a {} nor {} {}", kinds[0].name,
                                 kinds[1].name.starts_with('E') ? "an" : "a", kinds[1].name));
}

}  // namespace

Owned<AVPacket> read_file(const std::filesystem::path& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) throw InputError("it is a folder");
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw InputError(error.message());
    if (size > largest_file) throw InputError("it is larger than 1 GiB");

    auto packet = own(av_packet_alloc());
    if (av_new_packet(packet.get(), static_cast<int>(size)) < 0) throw std::bad_alloc();
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(packet->data), packet->size)) {
        throw InputError(std::generic_category().message(errno));
    }
    return packet;
}

Owned<AVFrame> decode(const AVPacket& file, const std::array<Signature, 2>& kinds, int longest_side) {
    silence();
    const Signature& signature = signature_of(bytes_of(file), kinds);
    const AVCodec* decoder = avcodec_find_decoder(signature.codec);
    if (decoder == nullptr) throw MachineError(fmt::format("this libavcodec has no {} decoder", signature.name));
    const auto codec = own(avcodec_alloc_context3(decoder));
    // libav includes each row's padding when it counts pixels.
    codec->max_pixels = int64_t{longest_side} * (longest_side + 64);
    codec->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    codec->flags |= AV_CODEC_FLAG_BITEXACT;

    auto frame = own(av_frame_alloc());
    if (avcodec_open2(codec.get(), nullptr, nullptr) < 0 || avcodec_send_packet(codec.get(), &file) < 0 ||
        avcodec_receive_frame(codec.get(), frame.get()) < 0) {
        throw InputError(
            fmt::format("the {} is damaged, cut short, or over {} pixels a side", signature.name, longest_side));
    }
    if (std::max(frame->width, frame->height) > longest_side) {
        throw InputError(
            fmt::format("it is {}x{}, and a side may be {} pixels at most", frame->width, frame->height, longest_side));
    }
    return frame;
}

}  // namespace plume::av
