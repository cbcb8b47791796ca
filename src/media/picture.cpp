#include "media/picture.h"

#include <fmt/core.h>

#include "core/color.h"
#include "core/errors.h"
#include "media/decoder.h"

namespace plume {
namespace {

const AVPixFmtDescriptor& layout_of(const AVFrame& frame) {
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

/// JPEG uses full-range BT.601. Other pixel formats bypass swscale, which would convert them through YUV.
av::Owned<AVFrame> yuv_to_rgb(const AVFrame& yuv) {
    auto rgb = av::blank_frame({yuv.width, yuv.height}, AV_PIX_FMT_RGBA);
    const auto scaler = av::own(sws_getContext(
        yuv.width, yuv.height, static_cast<AVPixelFormat>(yuv.format), yuv.width, yuv.height, AV_PIX_FMT_RGBA,
        SWS_BILINEAR | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND | SWS_BITEXACT, nullptr, nullptr, nullptr));
    const int* matrix = sws_getCoefficients(SWS_CS_ITU601);
    sws_setColorspaceDetails(scaler.get(), matrix, yuv.color_range == AVCOL_RANGE_MPEG ? 0 : 1, matrix, 1, 0, 1 << 16,
                             1 << 16);
    sws_scale(scaler.get(), yuv.data, yuv.linesize, 0, yuv.height, rgb->data, rgb->linesize);
    return rgb;
}

/// Reads grey, palette and RGB frames of any depth, with or without alpha.
class RowReader {
public:
    explicit RowReader(const AVFrame& frame)
        : frame_(frame), layout_(layout_of(frame)), top_level_((1 << layout_.comp[0].depth) - 1) {
        for (int level = 0; level <= top_level_; ++level) {
            light_.push_back(static_cast<float>(srgb_to_linear(static_cast<double>(level) / top_level_)));
        }
        for (std::vector<uint16_t>& component : components_) component.resize(static_cast<size_t>(frame.width));
    }

    void load(int y) {
        std::array<const uint8_t*, 4> planes{frame_.data[0], frame_.data[1], frame_.data[2], frame_.data[3]};
        for (int i = 0; i < layout_.nb_components; ++i) {
            av_read_image_line(components_[i].data(), planes.data(), frame_.linesize, &layout_, 0, y, i, frame_.width,
                               0);
        }
    }

    glm::vec4 premultiplied(int x) const {
        const glm::ivec4 level = levels(x);
        const float alpha = static_cast<float>(level.a) / static_cast<float>(top_level_);
        return glm::vec4(light_[level.r], light_[level.g], light_[level.b], 1) * alpha;
    }

private:
    glm::ivec4 levels(int x) const {
        const int first = components_[0][x];
        if ((layout_.flags & AV_PIX_FMT_FLAG_PAL) != 0) {
            const uint32_t argb = reinterpret_cast<const uint32_t*>(frame_.data[1])[first];
            return glm::uvec4(argb >> 16, argb >> 8, argb, argb >> 24) & 0xffU;
        }
        const bool has_alpha = (layout_.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
        const int alpha = has_alpha ? components_[layout_.nb_components - 1][x] : top_level_;
        if (layout_.nb_components < 3) return {first, first, first, alpha};
        return {first, components_[1][x], components_[2][x], alpha};
    }

    const AVFrame& frame_;
    const AVPixFmtDescriptor& layout_;
    int top_level_;
    std::vector<float> light_;
    std::array<std::vector<uint16_t>, 4> components_;
};

/// The directions of the stored x and y axes in the upright image.
struct Orientation {
    glm::ivec2 x{1, 0};
    glm::ivec2 y{0, 1};
};

/// Cameras store rows in sensor order with an Exif orientation tag, which libav exposes as a display matrix.
Orientation orientation_of(const AVFrame& frame) {
    const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (side == nullptr) return {};
    const auto* matrix = reinterpret_cast<const int32_t*>(side->data);
    const auto sign = [&](int index) { return matrix[index] < 0 ? -1 : 1; };
    if (std::abs(matrix[0]) > std::abs(matrix[1])) return {{sign(0), 0}, {0, sign(4)}};
    return {{0, sign(1)}, {sign(3), 0}};
}

LinearImage upright_linear(const AVFrame& frame, Orientation turn) {
    const glm::ivec2 diagonal = turn.x * (frame.width - 1) + turn.y * (frame.height - 1);
    const glm::ivec2 origin = glm::max(-diagonal, 0);
    LinearImage image{{std::abs(diagonal.x) + 1, std::abs(diagonal.y) + 1}, {}};
    image.pixels.resize(image.size.area());

    RowReader reader(frame);
    for (int y = 0; y < frame.height; ++y) {
        reader.load(y);
        for (int x = 0; x < frame.width; ++x) {
            const glm::ivec2 at = origin + turn.x * x + turn.y * y;
            image.pixels[at.y * image.size.width + at.x] = reader.premultiplied(x);
        }
    }
    return image;
}

/// libav applies a greyscale PNG's colour key (the tRNS chunk) at every bit depth except 1.
void clear_keyed_pixels(std::string_view png, LinearImage& image) {
    constexpr std::string_view chunk("\0\0\0\2tRNS\0", 9);
    const size_t at = png.substr(0, png.find("IDAT")).find(chunk);
    if (at == std::string_view::npos) return;
    const bool white_is_clear = png[at + chunk.size()] != 0;
    for (glm::vec4& pixel : image.pixels) {
        if ((pixel.r > 0) == white_is_clear) pixel = glm::vec4(0);
    }
}

}  // namespace

LinearImage load_picture(const std::filesystem::path& path) {
    try {
        const av::Owned<AVPacket> file = av::read_file(path);
        av::Owned<AVFrame> frame = av::decode(*file, {av::png_signature, av::jpeg_signature}, longest_picture_side);
        const Orientation turn = orientation_of(*frame);
        if (av::is_yuv(static_cast<AVPixelFormat>(frame->format))) frame = yuv_to_rgb(*frame);
        LinearImage image = upright_linear(*frame, turn);
        if (frame->format == AV_PIX_FMT_MONOBLACK) clear_keyed_pixels(av::bytes_of(*file), image);
        return image;
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
    }
}

}  // namespace plume
