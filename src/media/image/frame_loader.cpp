#include "media/image/frame_loader.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/errors.h"
#include "core/files.h"
#include "media/image/exr.h"
#include "media/image/frame_metadata.h"
#include "media/libav/image_decoder.h"

namespace plume {
namespace {

constexpr int max_frame_side = 16384;

template <class ImageType>
ImageType to_packed_rgba(const AVFrame& frame, AVPixelFormat format) {
    const Size size{frame.width, frame.height};
    const av::Owned<AVFrame> padded = av::allocate_frame(size, format);
    const auto scaler = av::own(
        sws_getContext(size.width, size.height, static_cast<AVPixelFormat>(frame.format), size.width, size.height,
                       format, SWS_POINT | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
    sws_scale(scaler.get(), frame.data, frame.linesize, 0, size.height, padded->data, padded->linesize);
    ImageType image{size, {}};
    image.rgba.reserve(4 * size.area());
    for (ptrdiff_t y = 0; y < size.height; ++y) {
        const auto* row = reinterpret_cast<decltype(image.rgba.data())>(padded->data[0] + y * padded->linesize[0]);
        image.rgba.insert(image.rgba.end(), row, row + 4 * size.width);
    }
    return image;
}

}  // namespace

Frame load_frame(const std::filesystem::path& path) {
    try {
        std::string bytes = read_file(path, av::max_image_mebibytes);
        if (bytes.starts_with(exr_magic)) {
            std::istringstream file(std::move(bytes));
            return {.linear = read_exr(file, max_frame_side)};
        }
        if (!bytes.starts_with(av::png_signature.magic)) throw InputError("it is neither a PNG nor an EXR");
        const av::Owned<AVFrame> frame = av::decode_image(bytes, av::png_signature, max_frame_side);
        const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
        if (descriptor.comp[0].depth > 8) return {.srgb16 = to_packed_rgba<Image16>(*frame, AV_PIX_FMT_RGBA64)};
        return {.srgb8 = to_packed_rgba<Image>(*frame, AV_PIX_FMT_RGBA)};
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
    }
}

std::optional<ClipInfo> read_frame_metadata(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw InputError(fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
    std::array<char, 2048> header{};
    file.read(header.data(), header.size());
    return parse_frame_metadata({header.data(), static_cast<size_t>(file.gcount())});
}

Size frame_size(const Frame& frame) {
    if (!frame.srgb8.rgba.empty()) return frame.srgb8.size;
    return frame.srgb16.rgba.empty() ? frame.linear.size : frame.srgb16.size;
}

void convert_bit_depth(Frame& frame, PixelFormats wanted) {
    auto& [srgb8, srgb16, linear] = frame;
    if (wanted.srgb8 && srgb8.rgba.empty()) {
        srgb8 = {srgb16.size, std::vector<uint8_t>(srgb16.rgba.size())};
        std::ranges::transform(srgb16.rgba, srgb8.rgba.begin(), [](int level) { return (level + 128) / 257; });
    }
    if (wanted.srgb16 && srgb16.rgba.empty()) {
        srgb16 = {srgb8.size, std::vector<uint16_t>(srgb8.rgba.size())};
        std::ranges::transform(srgb8.rgba, srgb16.rgba.begin(), [](int level) { return level * 257; });
    }
}

}  // namespace plume
