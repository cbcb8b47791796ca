/// libav writes the pixels but no attributes of ours, so the stamp is put in afterwards. A file is a magic number and a
/// version, attributes, a zero, a table of where each chunk of rows starts, and the chunks.

#include "media/image/exr.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <sstream>

#include "media/image/frame_metadata.h"
#include "media/libav/video_writer.h"

namespace plume {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::streamoff exr_attributes_start = 8;

template <class Number>
Number read_number(std::istream& file) {
    Number number{};
    file.read(reinterpret_cast<char*>(&number), sizeof number);
    return number;
}

/// Leaves the file at the table of chunks, and returns where that is.
std::streamoff skip_attributes(std::istream& file) {
    file.seekg(exr_attributes_start);
    for (std::string word; std::getline(file, word, '\0') && !word.empty();) {
        std::getline(file, word, '\0');  // its type
        file.seekg(read_number<uint32_t>(file), std::ios::cur);
    }
    return file.tellg();
}

void add_text_attribute(std::string& exr, const std::string& name, const std::string& text) {
    const auto length = static_cast<uint32_t>(text.size());
    const std::string attribute =
        fmt::format("{0}{1}string{1}{2}{3}", name, '\0',
                    std::string_view(reinterpret_cast<const char*>(&length), sizeof length), text);
    std::istringstream header(exr.substr(0, 4096));
    const auto table = static_cast<size_t>(skip_attributes(header));
    const auto first_chunk = read_number<uint64_t>(header);
    for (size_t offset = table; offset < first_chunk; offset += sizeof(uint64_t)) {
        uint64_t start = 0;
        std::memcpy(&start, &exr[offset], sizeof start);
        start += attribute.size();
        std::memcpy(&exr[offset], &start, sizeof start);
    }
    exr.insert(exr_attributes_start, attribute);
}

/// Not by swscale, which clamps at 1.
av::Owned<AVFrame> float_planes(const LinearImage& image, AVPixelFormat format) {
    av::Owned<AVFrame> planes = av::allocate_frame(image.size, format);
    const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(format);
    for (int channel = 0; channel < descriptor.nb_components; ++channel) {
        const int plane = descriptor.comp[channel].plane;
        const glm::vec4* pixel = image.pixels.data();
        for (ptrdiff_t y = 0; y < image.size.height; ++y) {
            auto* row = reinterpret_cast<float*>(planes->data[plane] + y * planes->linesize[plane]);
            for (int x = 0; x < image.size.width; ++x) row[x] = (*pixel++)[channel];
        }
    }
    return planes;
}

}  // namespace

void write_exr(const Frame& frame, const ClipInfo& clip, AtomicFile& file) {
    const EncoderConfig config = exr_config(clip);
    std::string exr =
        av::encode_image(*float_planes(frame.linear, av_get_pix_fmt(config.pixel_format)), config, clip.fps, file);
    if (!clip.digest.empty()) add_text_attribute(exr, "plume", format_frame_metadata(clip));
    file.write(exr);
}

bool is_complete_exr(std::istream& file) {
    skip_attributes(file);
    file.seekg(read_number<uint32_t>(file) - std::streamoff{sizeof(uint64_t)});  // the table's last entry
    const auto last_chunk = read_number<uint64_t>(file);
    file.seekg(static_cast<std::streamoff>(last_chunk + 4));  // past its first row's number
    const uint64_t end = last_chunk + 8 + read_number<uint32_t>(file);
    return file.seekg(0, std::ios::end) && static_cast<uint64_t>(file.tellg()) >= end;
}

}  // namespace plume
