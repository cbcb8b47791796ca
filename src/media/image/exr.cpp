#include "media/image/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfXdr.h>
#include <fmt/core.h>

#include <Iex.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "core/errors.h"
#include "media/image/frame_metadata.h"
#include "media/image/side_limit.h"
#include "media/import/little_endian.h"

namespace plume {
namespace {

constexpr std::array exr_channel_names{"R", "G", "B", "A"};
/// Frames are encoded side by side already, so OpenEXR's own thread pool is not used.
constexpr int exr_threads = 0;

/// Rounds towards zero, so that no finite value becomes infinite.
Imath::half truncate_to_half(float value) {
    Imath::half result(value);
    if (std::abs(static_cast<float>(result)) > std::abs(value)) result.setBits(result.bits() - 1);
    return result;
}

Imf::Header exr_header(Size size, const ClipInfo& clip) {
    Imf::Header header(size.width, size.height);
    header.compression() = Imf::ZIP_COMPRESSION;
    header.setType(Imf::SCANLINEIMAGE);
    Imf::addFramesPerSecond(header, Imf::Rational(clip.fps.numerator, clip.fps.denominator));
    header.insert("gamma", Imf::FloatAttribute(1));
    header.insert("writer", Imf::StringAttribute("Plume"));
    if (!clip.digest.empty()) header.insert("plume", Imf::StringAttribute(format_frame_metadata(clip)));
    return header;
}

class ExrInputStream final : public Imf::IStream {
public:
    explicit ExrInputStream(std::istream& stream) : Imf::IStream(""), stream_(stream) {}

    bool read(char* bytes, int count) override {
        if (!stream_.read(bytes, count)) throw Iex::InputExc("the file ends early");
        return true;
    }
    uint64_t tellg() override { return static_cast<uint64_t>(stream_.tellg()); }
    void seekg(uint64_t position) override { stream_.seekg(static_cast<std::streamoff>(position)); }
    void clear() override { stream_.clear(); }

private:
    std::istream& stream_;
};

/// Decodes an EXR a row at a time into RGBA floats. Throws OpenEXR's exceptions.
class ExrRowReader {
public:
    explicit ExrRowReader(std::istream& file) : stream_(file), file_(size_limited(file, stream_), exr_threads) {
        const Imath::Box2i& window = header().dataWindow();
        row_.resize(static_cast<size_t>(window.size().x) + 1);
        Imf::FrameBuffer buffer;
        for (int channel = 0; channel < 4; ++channel) {
            Imf::Slice slice = Imf::Slice::Make(Imf::FLOAT, &row_[0][channel], {window.min.x, 0}, std::ssize(row_), 1,
                                                sizeof(glm::vec4));
            slice.yStride = 0;
            slice.fillValue = 1;  // for a missing A
            buffer.insert(exr_channel_names[channel], slice);
        }
        file_.setFrameBuffer(buffer);
    }

    const Imf::Header& header() const { return file_.header(); }
    /// OpenEXR rebuilds a damaged offset table, but other readers may not.
    bool has_all_offsets() const { return file_.isComplete(); }

    /// The row starts at the left of the data window, and is valid until the next call.
    const std::vector<glm::vec4>& read(int y) {
        file_.readPixels(y);
        return row_;
    }

private:
    /// OpenEXR allocates by the sizes in the header, which a damaged file may overstate.
    static Imf::IStream& size_limited(std::istream& file, Imf::IStream& stream) {
        if (!has_whole_exr_headers(file)) throw Iex::InputExc("the file ends in its header");
        [[maybe_unused]] static const bool is_limited = [] {
            Imf::Header::setMaxImageSize(1 << 16, 1 << 16);
            Imf::Header::setMaxTileSize(1 << 14, 1 << 14);
            return true;
        }();
        return stream;
    }

    ExrInputStream stream_;
    Imf::InputFile file_;
    std::vector<glm::vec4> row_;
};

LinearImage read_display_window(ExrRowReader& reader, int max_side) {
    const Imf::Header& header = reader.header();
    for (const char* name : {"R", "G", "B"}) {
        if (header.channels().findChannel(name) == nullptr) throw InputError("it has no red, green and blue");
    }
    const Imath::Box2i& display = header.displayWindow();
    const Imath::Box2i& data = header.dataWindow();
    LinearImage image{{display.size().x + 1, display.size().y + 1}, {}};
    check_image_sides(image.size, max_side);
    const bool has_alpha = header.channels().findChannel("A") != nullptr;
    const glm::vec4 empty(0, 0, 0, has_alpha ? 0 : 1);
    image.pixels.reserve(image.size.area());  // and touched only as rows are read, since the file may have none
    for (int y = std::max(display.min.y, data.min.y); y <= std::min(display.max.y, data.max.y); ++y) {
        const std::vector<glm::vec4>& row = reader.read(y);
        const size_t start = static_cast<size_t>(y - display.min.y) * image.size.width;
        image.pixels.resize(start + image.size.width, empty);
        for (int x = std::max(display.min.x, data.min.x); x <= std::min(display.max.x, data.max.x); ++x) {
            image.pixels[start + (x - display.min.x)] = row[x - data.min.x];
        }
    }
    image.pixels.resize(image.size.area(), empty);
    return image;
}

/// OpenEXR passes over an attribute's wrong size or type and supplies a missing one, where other readers give up. So
/// each attribute, as the library would write it, must be in the file.
bool has_exact_header(std::istream& file) {
    ExrInputStream stream(file);
    stream.seekg(exr_magic.size());
    int version = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    Imf::Header header;
    header.readFrom(stream, version);
    std::string bytes(stream.tellg(), '\0');
    file.seekg(0).read(bytes.data(), std::ssize(bytes));

    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        // FFmpeg, and so Plume 0.1.0, omits this one.
        const std::string_view name = entry.name();
        if (name == "pixelAspectRatio" && bytes.find(name) == std::string::npos) continue;
        Imf::StdOSStream value;
        entry.attribute().writeValueTo(value, version);
        Imf::StdOSStream attribute;
        Imf::Xdr::write<Imf::StreamIO>(attribute, entry.name());
        Imf::Xdr::write<Imf::StreamIO>(attribute, entry.attribute().typeName());
        Imf::Xdr::write<Imf::StreamIO>(attribute, static_cast<int>(value.str().size()));
        if (bytes.find(attribute.str() + value.str()) == std::string::npos) return false;
    }
    for (const char* name : exr_channel_names) {
        const Imf::Channel* channel = header.channels().findChannel(name);
        if (channel != nullptr && channel->type == Imf::UINT) return false;
    }
    return header.find("type") == header.end() || (header.hasType() && Imf::isImage(header.type()));
}

}  // namespace

void write_exr(const Frame& frame, const ClipInfo& clip, AtomicFile& file) {
    const LinearImage& image = frame.linear;
    Imf::Header header = exr_header(image.size, clip);
    std::vector<std::array<Imath::half, 4>> row(static_cast<size_t>(image.size.width));
    Imf::FrameBuffer buffer;
    for (int channel = 0; channel < (clip.alpha ? 4 : 3); ++channel) {
        header.channels().insert(exr_channel_names[channel], Imf::Channel(Imf::HALF));
        buffer.insert(exr_channel_names[channel],
                      Imf::Slice(Imf::HALF, reinterpret_cast<char*>(&row[0][channel]), sizeof row[0], 0));
    }

    std::vector<std::vector<Imath::half>> half_passes(frame.passes.size());
    for (size_t index = 0; index < frame.passes.size(); ++index) {
        const auto& [name, values, needs_32_bits] = frame.passes[index];
        if (!needs_32_bits) std::ranges::transform(values, std::back_inserter(half_passes[index]), truncate_to_half);
        const Imf::PixelType type = needs_32_bits ? Imf::FLOAT : Imf::HALF;
        header.channels().insert(name, Imf::Channel(type));
        buffer.insert(
            name,
            Imf::Slice::Make(type, needs_32_bits ? static_cast<const void*>(values.data()) : half_passes[index].data(),
                             header.dataWindow()));
    }

    // In memory, because OpenEXR seeks back to write its offset table, and `file` may be a pipe.
    Imf::StdOSStream bytes;
    try {
        Imf::OutputFile exr(bytes, header, exr_threads);
        exr.setFrameBuffer(buffer);
        const glm::vec4* source = image.pixels.data();
        for (int y = 0; y < image.size.height; ++y) {
            for (std::array<Imath::half, 4>& pixel : row) {
                for (int channel = 0; channel < 4; ++channel) pixel[channel] = truncate_to_half((*source)[channel]);
                ++source;
            }
            exr.writePixels(1);
        }
    } catch (const Iex::BaseExc& error) {
        file.fail(error.what());
    }
    file.write(bytes.str());
}

bool has_whole_exr_headers(std::istream& file) {
    constexpr uint32_t multipart_flag = 0x1000;
    const auto read_number = [&] {
        std::array<char, 4> bytes{};
        file.read(bytes.data(), bytes.size());
        return load_little_endian<uint32_t>(bytes.data());
    };
    file.seekg(exr_magic.size());
    const bool is_multipart = (read_number() & multipart_flag) != 0;
    // An attribute is a name, a type, a size and a value. A NUL ends each header, and another the list of them.
    do {
        while (file.peek() > 0) {
            for (int text = 0; text < 2; ++text) file.ignore(std::numeric_limits<std::streamsize>::max(), '\0');
            file.ignore(read_number());
        }
        file.get();
    } while (is_multipart && file.peek() > 0);
    const bool is_whole = file.good();
    file.clear();
    file.seekg(0);
    return is_whole;
}

LinearImage read_exr(std::istream& file, int max_side) {
    try {
        ExrRowReader reader(file);
        return read_display_window(reader, max_side);
    } catch (const Iex::BaseExc&) {
        throw InputError(fmt::format("the EXR is damaged, cut short, or over {} pixels a side", max_side));
    }
}

bool is_complete_exr(std::istream& file) {
    try {
        ExrRowReader reader(file);
        const Imath::Box2i& window = reader.header().dataWindow();
        reader.read(reader.header().lineOrder() == Imf::DECREASING_Y ? window.min.y : window.max.y);
        return reader.has_all_offsets() && has_exact_header(file);
    } catch (const Iex::BaseExc&) {
        return false;
    }
}

}  // namespace plume
