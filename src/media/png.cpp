#include "media/png.h"

#include <libdeflate.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>

namespace {

/// In the form that stb asks for: it frees the result.
unsigned char* deflate_for_stb(const unsigned char* bytes, int size, int* packed_size, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor) return nullptr;
    const size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
    auto* packed = static_cast<unsigned char*>(std::malloc(room));
    if (packed == nullptr) return nullptr;
    *packed_size = static_cast<int>(libdeflate_zlib_compress(compressor.get(), bytes, size, packed, room));
    return packed;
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
    stbi_write_force_png_filter = 2;  // the difference from the row above
}

/// The result has one spare byte, so that each pixel is a single four-byte copy.
std::vector<uint8_t> without_alpha(const Image& image) {
    const size_t count = image.size.area();
    std::vector<uint8_t> rgb(3 * count + 1);
    const uint8_t* from = image.rgba.data();
    uint8_t* to = rgb.data();
    for (size_t i = 0; i < count; ++i) std::memcpy(to + 3 * i, from + 4 * i, 4);
    return rgb;
}

}  // namespace

void write_png(const Image& image, PendingFile& file) {
    static std::once_flag configured;
    std::call_once(configured, configure_stb);

    int size = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> png(
        stbi_write_png_to_mem(without_alpha(image).data(), 0, image.size.width, image.size.height, 3, &size),
        std::free);
    if (!png) file.fail("there is not enough memory to compress it");
    file.write({reinterpret_cast<const char*>(png.get()), static_cast<size_t>(size)});
}

}  // namespace plume
