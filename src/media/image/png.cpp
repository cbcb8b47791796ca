#include "media/image/png.h"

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
unsigned char* deflate_for_stb(const unsigned char* bytes, int size, int* compressed_size, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor) return nullptr;
    const size_t capacity = libdeflate_zlib_compress_bound(compressor.get(), size);
    auto* compressed = static_cast<unsigned char*>(std::malloc(capacity));
    if (compressed == nullptr) return nullptr;
    *compressed_size = static_cast<int>(libdeflate_zlib_compress(compressor.get(), bytes, size, compressed, capacity));
    return compressed;
}

}  // namespace

// With libdeflate in place of its own compressor, stb is several times faster and its files are smaller.
#define STBIW_ZLIB_COMPRESS deflate_for_stb
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace plume {
namespace {

void configure_stb() {
    stbi_write_png_compression_level = 1;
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

std::string big_endian(size_t number) {
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
            static_cast<char>(number)};
}

std::string png_chunk(std::string_view type, const std::string& data) {
    const std::string crc_input = std::string(type) + data;
    return big_endian(data.size()) + crc_input + big_endian(libdeflate_crc32(0, crc_input.data(), crc_input.size()));
}

void write_png_with_metadata(std::string_view png, const ClipInfo& clip, AtomicFile& file) {
    constexpr size_t header_size = 33;  // the signature and IHDR
    std::string header(png.substr(0, header_size));
    if (!clip.digest.empty()) header += png_chunk("tEXt", std::string("plume") + '\0' + format_frame_metadata(clip));
    file.write(header);
    file.write(png.substr(header_size));
}

void write_png_8bit(const Image& image, const ClipInfo& clip, AtomicFile& file) {
    static std::once_flag configured;
    std::call_once(configured, configure_stb);

    int size = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> png(
        stbi_write_png_to_mem(clip.alpha ? image.rgba.data() : without_alpha(image).data(), 0, image.size.width,
                              image.size.height, clip.alpha ? 4 : 3, &size),
        std::free);
    if (!png) file.fail("there is not enough memory to compress it");
    write_png_with_metadata({reinterpret_cast<const char*>(png.get()), static_cast<size_t>(size)}, clip, file);
}

}  // namespace

void write_png(const Frame& frame, const ClipInfo& clip, AtomicFile& file) {
    if (clip.encoding.bits == 8) return write_png_8bit(frame.srgb8, clip, file);
    // stb cannot write 16 bits, so libav does.
    const EncoderConfig config = png_config(clip);
    av::PixelConverter converter(frame.srgb16.size, config.buffers, av_get_pix_fmt(config.pixel_format));
    write_png_with_metadata(av::encode_image(converter.convert(frame), config, clip.fps, file), clip, file);
}

void write_png(const Image& image, AtomicFile& file) {
    write_png_8bit(image, {image.size}, file);
}

bool is_complete_png(std::istream& file) {
    const std::string end = png_chunk("IEND", "");
    std::string last(end.size(), '\0');
    return file.seekg(-std::ssize(end), std::ios::end).read(last.data(), std::ssize(last)) && last == end;
}

}  // namespace plume
