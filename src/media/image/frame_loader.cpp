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
#include "media/libav/rgba_converter.h"

namespace plume {
namespace {

constexpr int max_frame_side = 16384;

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
        if (descriptor.comp[0].depth > 8) return {.srgb16 = av::to_rgba16(*frame, {frame->width, frame->height})};
        return {.srgb8 = av::to_rgba8(*frame, {frame->width, frame->height})};
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
    }
}

std::optional<ClipInfo> read_frame_metadata(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw InputError(fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
    std::string header(1U << 16U, '\0');  // an EXR lists its channels first
    file.read(header.data(), std::ssize(header));
    return parse_frame_metadata({header.data(), static_cast<size_t>(file.gcount())});
}

Size frame_size(const Frame& frame) {
    if (!frame.srgb8.rgba.empty()) return frame.srgb8.size;
    return frame.srgb16.rgba.empty() ? frame.linear.size : frame.srgb16.size;
}

void convert_bit_depth(Frame& frame, PixelFormats wanted) {
    auto& [srgb8, srgb16, linear, passes] = frame;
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
