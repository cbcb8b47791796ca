#include "media/import/radiance.h"

#include <array>
#include <cmath>
#include <sstream>

#include "core/errors.h"
#include "media/image/side_limit.h"

namespace plume {
namespace {

using Rgbe = std::array<uint8_t, 4>;

class ScanlineReader {
public:
    explicit ScanlineReader(std::string_view bytes) : bytes_(bytes) {}

    void read(std::vector<Rgbe>& row) {
        const auto byte = [&](size_t index) { return static_cast<size_t>(static_cast<uint8_t>(bytes_[index])); };
        const bool is_encoded = row.size() >= 8 && bytes_.size() >= 4 && byte(0) == 2 && byte(1) == 2 &&
                                byte(2) * 256 + byte(3) == row.size();
        if (!is_encoded) {
            for (Rgbe& pixel : row) pixel = {next(), next(), next(), next()};
            return;
        }
        bytes_.remove_prefix(4);
        for (size_t component = 0; component < 4; ++component) read_runs(row, component);
    }

private:
    uint8_t next() {
        if (bytes_.empty()) throw InputError("it is cut short");
        const auto value = static_cast<uint8_t>(bytes_.front());
        bytes_.remove_prefix(1);
        return value;
    }

    /// A count above 128 repeats one byte, and a lower one is followed by that many.
    void read_runs(std::vector<Rgbe>& row, size_t component) {
        for (size_t x = 0; x < row.size();) {
            const size_t code = next();
            const size_t end = x + (code > 128 ? code - 128 : code);
            if (code == 0 || end > row.size()) throw InputError("it is damaged: a run leaves its row");
            const uint8_t repeated = code > 128 ? next() : 0;
            for (; x < end; ++x) row[x][component] = code > 128 ? repeated : next();
        }
    }

    std::string_view bytes_;
};

}  // namespace

LinearImage parse_radiance(std::string_view bytes, int max_side) {
    const size_t header_end = bytes.find("\n\n");
    const size_t size_end = header_end == std::string_view::npos ? header_end : bytes.find('\n', header_end + 2);
    if (size_end == std::string_view::npos) throw InputError("it is cut short");
    if (bytes.substr(0, header_end).find("32-bit_rle_xyze") != std::string_view::npos)
        throw InputError("its colours are XYZ; save it as RGB");

    std::istringstream line{std::string(bytes.substr(header_end + 2, size_end - header_end - 2))};
    std::string rows, columns;
    Size size;
    line >> rows >> size.height >> columns >> size.width;
    if (!line || (rows != "-Y" && rows != "+Y") || columns != "+X" || size.width < 1 || size.height < 1)
        throw InputError("its size is not given as -Y HEIGHT +X WIDTH");
    check_image_sides(size, max_side);
    // At best a run of 127 pixels takes 8 bytes. A header alone must not claim a gigabyte.
    if (bytes.size() - size_end < size.area() / 16) throw InputError("it is cut short");

    LinearImage image{size, std::vector<glm::vec4>(size.area())};
    ScanlineReader reader(bytes.substr(size_end + 1));
    std::vector<Rgbe> row(size.width);
    for (int y = 0; y < size.height; ++y) {
        reader.read(row);
        glm::vec4* pixel = &image.pixels[static_cast<size_t>(rows == "-Y" ? y : size.height - 1 - y) * size.width];
        for (const auto& [red, green, blue, exponent] : row)
            *pixel++ = {glm::vec3(red, green, blue) * (exponent > 0 ? std::ldexp(1.F, exponent - 136) : 0), 1};
    }
    return image;
}

}  // namespace plume
