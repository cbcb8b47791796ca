#include "media/image/png.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>

#include "media/image/frame_metadata.h"
#include "media/libav/pixel_converter.h"
#include "media/libav/video_writer.h"

namespace {

/// The signature of STBIW_ZLIB_COMPRESS. stb frees the result.
unsigned char* deflate_for_stb(unsigned char* bytes, int size, int* compressed_size, int level) {
    const size_t capacity = size + size / 1000 + 1024;  // for stored blocks, which are the worst case
    auto* compressed = static_cast<unsigned char*>(std::malloc(capacity));
    if (compressed == nullptr) return nullptr;
    std::vector<uint8_t> workspace(ISAL_DEF_LVL3_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->next_in = bytes;
    stream->avail_in = size;
    stream->next_out = compressed;
    stream->avail_out = capacity;
    stream->level = level;
    stream->level_buf = workspace.data();
    stream->level_buf_size = workspace.size();
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    [[maybe_unused]] const int result = isal_deflate_stateless(stream.get());
    assert(result == COMP_OK);
    *compressed_size = static_cast<int>(stream->total_out);
    return compressed;
}

}  // namespace

// With ISA-L in place of its own compressor, stb is many times faster.
#define STBIW_ZLIB_COMPRESS deflate_for_stb
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
#include <cassert>

namespace plume {
namespace {

void configure_stb() {
    // At ISA-L's levels 1 and 2 the bytes depend on the buffers' addresses, in about one run of 2,000.
    stbi_write_png_compression_level = 3;
    stbi_write_force_png_filter = 2;  // the Up filter: the difference from the row above
}

/// The result has one spare byte, so that each pixel is a single four-byte copy.
std::vector<uint8_t> without_alpha(const Image& image) {
    const size_t count = image.size.area();
    std::vector<uint8_t> rgb(3 * count + 1);
    const uint8_t* source = image.rgba.data();
    uint8_t* target = rgb.data();
    for (size_t i = 0; i < count; ++i) std::memcpy(target + 3 * i, source + 4 * i, 4);
    return rgb;
}

constexpr size_t ihdr_end = 33;  ///< The offset past the signature and the IHDR chunk.

std::string metadata_chunk(const ClipInfo& clip) {
    return clip.digest.empty() ? "" : png_chunk("tEXt", std::string("plume") + '\0' + format_frame_metadata(clip));
}

void write_png_8bit(const Image& image, bool has_alpha, const std::string& header, AtomicFile& file) {
    file.write(header);
    file.write(png_chunk("IDAT", png_image_data(image, has_alpha, file)));
    file.write(png_chunk("IEND", ""));
}

}  // namespace

std::string png_integer(size_t number) {
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
            static_cast<char>(number)};
}

std::string png_chunk(std::string_view type, std::string_view data) {
    std::string chunk = png_integer(data.size());
    chunk.reserve(data.size() + 12);
    chunk.append(type).append(data);
    chunk += png_integer(libdeflate_crc32(0, &chunk[4], chunk.size() - 4));
    return chunk;
}

std::string png_header(Size size, bool has_alpha, PngContent content) {
    // Bit depth and colour type, then the only compression and filter methods, and no interlacing.
    const std::string format{8, has_alpha ? '\6' : '\2', 0, 0, 0};
    const std::string header =
        "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", png_integer(size.width) + png_integer(size.height) + format);
    const std::string perceptual_intent(1, '\0');
    return content == PngContent::srgb ? header + png_chunk("sRGB", perceptual_intent) : header;
}

std::string png_image_data(const Image& image, bool has_alpha, const AtomicFile& file) {
    static std::once_flag configured;
    std::call_once(configured, configure_stb);

    int size = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> png(
        stbi_write_png_to_mem(has_alpha ? image.rgba.data() : without_alpha(image).data(), 0, image.size.width,
                              image.size.height, has_alpha ? 4 : 3, &size),
        std::free);
    if (!png) file.fail("there is not enough memory to compress it");
    // stb writes IHDR, one IDAT and IEND. A chunk has 8 bytes before its data and 4 after.
    const char* bytes = reinterpret_cast<const char*>(png.get());
    return {bytes + ihdr_end + 8, bytes + size - 4 - 12};
}

void write_png(const Frame& frame, const ClipInfo& clip, AtomicFile& file) {
    const bool has_alpha = clip.alpha.has_value();
    if (clip.encoding.bits == 8) {
        const std::string header = png_header(frame.srgb8.size, has_alpha) + metadata_chunk(clip);
        return write_png_8bit(frame.srgb8, has_alpha, header, file);
    }
    // stb cannot write 16 bits, so libav does.
    const EncoderConfig config = png_config(clip);
    av::PixelConverter converter(frame.srgb16.size, config.buffers, av_get_pix_fmt(config.pixel_format));
    file.write(
        av::encode_image(converter.convert(frame), config, clip.fps, file).insert(ihdr_end, metadata_chunk(clip)));
}

void write_png(const Image& image, AtomicFile& file, bool has_alpha, PngContent content) {
    write_png_8bit(image, has_alpha, png_header(image.size, has_alpha, content), file);
}

bool is_complete_png(std::istream& file) {
    const std::string end = png_chunk("IEND", "");
    std::string last(end.size(), '\0');
    return file.seekg(-std::ssize(end), std::ios::end).read(last.data(), std::ssize(last)) && last == end;
}

}  // namespace plume
