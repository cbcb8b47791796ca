#include "media/import/image_loader.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include "core/errors.h"
#include "core/files.h"
#include "core/strings.h"
#include "media/image/exr.h"
#include "media/import/png_jpeg.h"
#include "media/import/radiance.h"
#include "media/import/svg.h"
#include "media/libav/image_decoder.h"

namespace plume {
namespace {

/// Renderers and stitchers leave a few pixels that are negative or not finite.
LinearImage load_exr_image(const std::string& bytes) {
    std::istringstream file(bytes);
    LinearImage image = read_exr(file, max_image_side);
    for (glm::vec4& pixel : image.pixels) {
        for (int channel = 0; channel < 4; ++channel)
            pixel[channel] = pixel[channel] > 0 ? std::min(pixel[channel], 1e9F) : 0;
    }
    return image;
}

}  // namespace

LinearImage load_image(const std::filesystem::path& path) {
    try {
        const std::string bytes = read_file(path, av::max_image_mebibytes);

        const std::string extension = lower_case(path.extension().string());
        if (extension == ".svg" || extension == ".svgz") return rasterize_svg(bytes);
        if (bytes.starts_with(radiance_magic)) return parse_radiance(bytes, max_image_side);
        if (bytes.starts_with(exr_magic)) return load_exr_image(bytes);
        if (is_png_or_jpeg(bytes)) return decode_png_or_jpeg(bytes, max_image_side);
        throw InputError("it is neither a PNG nor a JPEG, nor an EXR or a Radiance .hdr");
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
    }
}

}  // namespace plume
