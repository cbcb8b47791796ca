#include "media/import/png_jpeg.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "core/image/color.h"
#include "media/import/exif.h"
#include "media/libav/image_decoder.h"
#include "media/libav/rgba_converter.h"

namespace plume {
namespace {

const AVPixFmtDescriptor& pixel_descriptor(const AVFrame& frame) {
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

/// JPEG uses full-range BT.601. Other pixel formats bypass swscale, which would convert them through YUV.
av::Owned<AVFrame> yuv_to_rgb(const AVFrame& yuv) {
    auto rgb = av::allocate_frame({yuv.width, yuv.height}, AV_PIX_FMT_RGBA);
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
        : frame_(frame), descriptor_(pixel_descriptor(frame)), max_level_((1 << descriptor_.comp[0].depth) - 1) {
        for (int level = 0; level <= max_level_; ++level) {
            to_linear_.push_back(static_cast<float>(srgb_to_linear(static_cast<double>(level) / max_level_)));
        }
        for (std::vector<uint16_t>& component : components_) component.resize(static_cast<size_t>(frame.width));
    }

    void load(int y) {
        std::array<const uint8_t*, 4> planes{frame_.data[0], frame_.data[1], frame_.data[2], frame_.data[3]};
        for (int i = 0; i < descriptor_.nb_components; ++i) {
            av_read_image_line(components_[i].data(), planes.data(), frame_.linesize, &descriptor_, 0, y, i,
                               frame_.width, 0);
        }
    }

    glm::vec4 premultiplied(int x) const {
        const glm::ivec4 level = levels(x);
        const float alpha = static_cast<float>(level.a) / static_cast<float>(max_level_);
        return glm::vec4(to_linear_[level.r], to_linear_[level.g], to_linear_[level.b], 1) * alpha;
    }

private:
    glm::ivec4 levels(int x) const {
        const int first = components_[0][x];
        if ((descriptor_.flags & AV_PIX_FMT_FLAG_PAL) != 0) {
            const uint32_t argb = reinterpret_cast<const uint32_t*>(frame_.data[1])[first];
            return glm::uvec4(argb >> 16, argb >> 8, argb, argb >> 24) & 0xffU;
        }
        const bool has_alpha = (descriptor_.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
        const int alpha = has_alpha ? components_[descriptor_.nb_components - 1][x] : max_level_;
        if (descriptor_.nb_components < 3) return {first, first, first, alpha};
        return {first, components_[1][x], components_[2][x], alpha};
    }

    const AVFrame& frame_;
    const AVPixFmtDescriptor& descriptor_;
    int max_level_;
    std::vector<float> to_linear_;
    std::array<std::vector<uint16_t>, 4> components_;
};

/// The directions of the stored x and y axes in the upright image.
struct Orientation {
    glm::ivec2 x{1, 0};
    glm::ivec2 y{0, 1};
};

/// The data of the first chunk of this type, or nothing. A chunk is a big-endian length, a type, the data and a CRC.
std::string_view find_png_chunk(std::string_view png, std::string_view type) {
    for (size_t offset = av::png_signature.magic.size(); offset + 8 <= png.size();) {
        size_t length = 0;
        for (const char byte : png.substr(offset, 4)) length = length << 8U | static_cast<uint8_t>(byte);
        if (png.substr(offset + 4, 4) == type) return png.substr(offset + 8, length);
        offset += 12 + length;
    }
    return {};
}

/// Read here, because libav ignores a PNG's Exif.
Orientation png_orientation(std::string_view png) {
    // Values 1 to 4 mirror nothing, x, both and y. 5 to 8 do the same after a transposition.
    const int index = parse_exif_orientation(find_png_chunk(png, "eXIf")) - 1;
    const glm::ivec2 right(index % 4 == 1 || index % 4 == 2 ? -1 : 1, 0);
    const glm::ivec2 down(0, index % 4 >= 2 ? -1 : 1);
    return index < 4 ? Orientation{right, down} : Orientation{down, right};
}

/// Cameras store rows in sensor order with an Exif orientation tag, which libav exposes as a display matrix.
Orientation jpeg_orientation(const AVFrame& frame) {
    const AVFrameSideData* side_data = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (side_data == nullptr) return {};
    const auto* matrix = reinterpret_cast<const int32_t*>(side_data->data);
    const auto sign = [&](int index) { return matrix[index] < 0 ? -1 : 1; };
    if (std::abs(matrix[0]) > std::abs(matrix[1])) return {{sign(0), 0}, {0, sign(4)}};
    return {{0, sign(1)}, {sign(3), 0}};
}

LinearImage to_upright_linear(const AVFrame& frame, Orientation orientation) {
    const glm::ivec2 diagonal = orientation.x * (frame.width - 1) + orientation.y * (frame.height - 1);
    const glm::ivec2 origin = glm::max(-diagonal, 0);
    LinearImage image{{std::abs(diagonal.x) + 1, std::abs(diagonal.y) + 1}, {}};
    image.pixels.resize(image.size.area());

    RowReader reader(frame);
    for (int y = 0; y < frame.height; ++y) {
        reader.load(y);
        for (int x = 0; x < frame.width; ++x) {
            const glm::ivec2 pixel = origin + orientation.x * x + orientation.y * y;
            image.pixels[pixel.y * image.size.width + pixel.x] = reader.premultiplied(x);
        }
    }
    return image;
}

/// libav applies a greyscale PNG's colour key (the tRNS chunk) at every bit depth except 1.
void apply_1bit_color_key(std::string_view png, LinearImage& image) {
    const std::string_view key = find_png_chunk(png, "tRNS");
    if (key.size() != 2) return;
    const bool white_is_transparent = key[1] != 0;
    for (glm::vec4& pixel : image.pixels) {
        if ((pixel.r > 0) == white_is_transparent) pixel = glm::vec4(0);
    }
}

bool is_png(std::string_view bytes) {
    return bytes.starts_with(av::png_signature.magic);
}

av::Owned<AVFrame> decode_stored_frame(std::string_view bytes, int max_side) {
    if (!is_png_or_jpeg(bytes)) throw InputError("it is neither a PNG nor a JPEG");
    return av::decode_image(bytes, is_png(bytes) ? av::png_signature : av::jpeg_signature, max_side);
}

}  // namespace

bool is_png_or_jpeg(std::string_view bytes) {
    return is_png(bytes) || bytes.starts_with(av::jpeg_signature.magic);
}

LinearImage decode_png_or_jpeg(std::string_view bytes, int max_side) {
    av::Owned<AVFrame> frame = decode_stored_frame(bytes, max_side);
    const Orientation orientation = is_png(bytes) ? png_orientation(bytes) : jpeg_orientation(*frame);
    if (av::is_yuv(static_cast<AVPixelFormat>(frame->format))) frame = yuv_to_rgb(*frame);
    LinearImage image = to_upright_linear(*frame, orientation);
    if (frame->format == AV_PIX_FMT_MONOBLACK) apply_1bit_color_key(bytes, image);
    return image;
}

Image decode_texture(std::string_view bytes, int max_side, int kept_side) {
    const av::Owned<AVFrame> frame = decode_stored_frame(bytes, max_side);
    return av::to_rgba8(*frame, {std::min(frame->width, kept_side), std::min(frame->height, kept_side)});
}

}  // namespace plume
