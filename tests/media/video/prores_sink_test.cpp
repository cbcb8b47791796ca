/// Parses the bitstream as SMPTE RDD 36 lays it out, since FFmpeg's decoder accepts the faults of its encoder.

#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "media/output/destination.h"
#include "support/files.h"

namespace plume {
namespace {

class BitReader {
public:
    explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

    /// Throws past the end.
    size_t read(int bits) {
        size_t value = 0;
        for (; bits > 0; --bits, ++position_) {
            value = value << 1U | (static_cast<uint8_t>(bytes_.at(position_ / 8)) >> (7 - position_ % 8) & 1U);
        }
        return value;
    }

private:
    std::string_view bytes_;
    size_t position_ = 0;
};

size_t uint16_at(std::string_view bytes, size_t offset) {
    return BitReader(bytes.substr(offset)).read(16);
}

/// Whether a slice's 16-bit alpha, a series of a difference and a run, holds exactly `pixels` values.
bool has_complete_alpha(std::string_view slice, size_t pixels) {
    const size_t header_size = BitReader(slice).read(5);
    BitReader alpha(slice.substr(header_size + uint16_at(slice, 2) + uint16_at(slice, 4) + uint16_at(slice, 6)));
    size_t count = 0;
    try {
        while (count < pixels) {
            alpha.read(alpha.read(1) == 1 ? 16 : 7);
            size_t repeats = 0;
            if (alpha.read(1) == 0 && (repeats = alpha.read(4)) == 0) repeats = alpha.read(11);
            count += 1 + repeats;
        }
    } catch (const std::out_of_range&) {
        return false;
    }
    return count == pixels;
}

class ProRes : public InEmptyFolder {
protected:
    static void write(const Image16& image, std::optional<AlphaMode> alpha) {
        const auto sink = Destination("a.mov").open({image.size, {25, 1}, {}, alpha});
        sink->write({.srgb16 = image}, 0);
        sink->finish();
    }
};

TEST_F(ProRes, HasAValidHeaderAndCompleteAlphaInEverySlice) {
    std::mt19937 rng;
    for (const Size size : {Size{128, 16}, Size{368, 40}, Size{255, 33}, Size{130, 17}}) {
        Image16 image{size, std::vector<uint16_t>(4 * size.area(), 30000)};
        for (size_t at = 3; at < image.rgba.size(); at += 4) image.rgba[at] = rng() % 2 * 40000;
        write(image, AlphaMode::premultiplied);

        const std::string file = contents_of("a.mov");
        const std::string_view frame = std::string_view(file).substr(file.find("icpf") + 4);
        EXPECT_EQ(uint16_at(frame, 2), 1U) << "the bitstream version";
        EXPECT_EQ(frame[17], 2) << "16-bit alpha, and no reserved bit";

        const std::string_view picture = frame.substr(uint16_at(frame, 0));
        size_t table_offset = BitReader(picture).read(5);
        size_t slice_offset = table_offset + 2 * uint16_at(picture, 5);
        for (int top = 0; top < size.height; top += 16) {
            for (size_t left = (size.width + 15) / 16, macroblocks = 8; left > 0; left -= macroblocks) {
                while (macroblocks > left) macroblocks /= 2;
                const size_t slice_size = uint16_at(picture, table_offset);
                EXPECT_TRUE(has_complete_alpha(picture.substr(slice_offset, slice_size), 256 * macroblocks))
                    << size.width << " " << top << " " << left;
                table_offset += 2;
                slice_offset += slice_size;
            }
        }
    }
}

TEST_F(ProRes, HasTheCodeValuesOfBt709) {
    // The 100% colour bars in 10 bits.
    using Codes = std::array<uint16_t, 3>;
    for (const auto& [rgb, expected] : {std::pair{Codes{1, 1, 1}, Codes{940, 512, 512}},
                                        {{0, 0, 0}, {64, 512, 512}},
                                        {{1, 0, 0}, {250, 409, 960}},
                                        {{0, 0, 1}, {127, 960, 471}}}) {
        Image16 image{{16, 16}, std::vector<uint16_t>(4 * 256, 65535)};
        for (size_t at = 0; at < image.rgba.size(); ++at) image.rgba[at] *= at % 4 < 3 ? rgb[at % 4] : 1;
        write(image, {});
        const std::vector<uint8_t> planes = decode_with_ffmpeg("a.mov", "yuv444p12le");
        ASSERT_EQ(planes.size(), 3U * 512);
        for (size_t plane = 0; plane < 3; ++plane) {
            uint16_t code = 0;
            std::memcpy(&code, &planes[512 * plane], 2);
            EXPECT_NEAR(code / 4.0, expected[plane], 0.75) << expected[0] << " " << plane;
        }
    }
}

}  // namespace
}  // namespace plume
