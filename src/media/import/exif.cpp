/// An Exif block is a TIFF file: a byte order mark, the number 42 and the offset of the first directory. A directory is
/// a count, then entries of 12 bytes: a tag, a type, a count and the value.

#include "media/import/exif.h"

#include <cstddef>
#include <cstdint>

namespace plume {

int parse_exif_orientation(std::string_view exif) {
    constexpr size_t orientation_tag = 0x112;
    constexpr size_t long_type = 4;
    constexpr std::string_view jpeg_prefix("Exif\0\0", 6);  // some programs copy it into a PNG
    if (exif.starts_with(jpeg_prefix)) exif.remove_prefix(jpeg_prefix.size());
    const bool is_big_endian = exif.starts_with("MM");
    const auto read = [&](size_t offset, size_t size) {
        size_t value = 0;
        for (size_t i = 0; i < size && offset + size <= exif.size(); ++i) {
            value = value << 8U | static_cast<uint8_t>(exif[offset + (is_big_endian ? i : size - 1 - i)]);
        }
        return value;
    };
    if (read(2, 2) != 42) return 1;
    const size_t directory = read(4, 4);
    for (size_t index = 0; index < read(directory, 2); ++index) {
        const size_t entry = directory + 2 + 12 * index;
        if (read(entry, 2) != orientation_tag) continue;
        const size_t value = read(entry + 8, read(entry + 2, 2) == long_type ? 4 : 2);
        return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
    }
    return 1;
}

}  // namespace plume
