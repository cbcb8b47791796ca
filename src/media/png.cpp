#include "media/png.h"

#include <libdeflate.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>

#include "media/converter.h"
#include "media/movie.h"
#include "media/stamp.h"

namespace {

/// The signature of STBIW_ZLIB_COMPRESS. stb frees the result.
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
    stbi_write_force_png_filter = 2;  // the Up filter: the difference from the row above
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

std::string big_endian(size_t number) {
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
            static_cast<char>(number)};
}

std::string png_chunk(std::string_view type, const std::string& data) {
    const std::string checked = std::string(type) + data;
    return big_endian(data.size()) + checked + big_endian(libdeflate_crc32(0, checked.data(), checked.size()));
}

void write_stamped(std::string_view png, const Clip& clip, PendingFile& file) {
    constexpr size_t header_size = 33;  // the signature and IHDR
    std::string header(png.substr(0, header_size));
    if (!clip.digest.empty()) header += png_chunk("tEXt", std::string("plume") + '\0' + stamp_of(clip));
    file.write(header);
    file.write(png.substr(header_size));
}

void write_bytes(const Image& image, const Clip& clip, PendingFile& file) {
    static std::once_flag configured;
    std::call_once(configured, configure_stb);

    int size = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> png(
        stbi_write_png_to_mem(clip.alpha ? image.rgba.data() : without_alpha(image).data(), 0, image.size.width,
                              image.size.height, clip.alpha ? 4 : 3, &size),
        std::free);
    if (!png) file.fail("there is not enough memory to compress it");
    write_stamped({reinterpret_cast<const char*>(png.get()), static_cast<size_t>(size)}, clip, file);
}

}  // namespace

void write_png(const Frame& frame, const Clip& clip, PendingFile& file) {
    if (clip.encoding.bits == 8) return write_bytes(frame.bytes, clip, file);
    // stb cannot write 16 bits, so libav does.
    const Recipe recipe = png_recipe(clip);
    av::Converter converter(frame.words.size, recipe.form, av_get_pix_fmt(recipe.pixel_format));
    write_stamped(av::encode_picture(converter.convert(frame), recipe, clip.fps, file), clip, file);
}

void write_png(const Image& image, PendingFile& file) {
    write_bytes(image, {image.size}, file);
}

bool is_whole_png(std::istream& file) {
    const std::string end = png_chunk("IEND", "");
    std::string last(end.size(), '\0');
    return file.seekg(-std::ssize(end), std::ios::end).read(last.data(), std::ssize(last)) && last == end;
}

}  // namespace plume
