#include "media/import/image_loader.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "core/errors.h"
#include "media/import/exif.h"
#include "support/files.h"

namespace plume {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

double reference_srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

void expect_near(const glm::vec4& actual, const glm::dvec4& expected, double tolerance) {
    for (int channel = 0; channel < 4; ++channel) EXPECT_NEAR(actual[channel], expected[channel], tolerance) << channel;
}

class ImageLoader : public InEmptyFolder {
protected:
    /// Encodes raw samples into a file with the ffmpeg program.
    static void encode_raw(const char* path, const char* raw_format, Size size, const std::string& raw,
                           const char* options = "") {
        save("raw", raw);
        shell_output(fmt::format("ffmpeg -nostdin -y -v error -f rawvideo -pix_fmt {} -s {}x{} -i raw {} {}",
                                 raw_format, size.width, size.height, options, path));
    }

    /// 32x16, red in its top left quarter and blue elsewhere.
    static void encode_corner_image(const char* path, const char* options) {
        std::string raw;
        for (int i = 0; i < 32 * 16; ++i) raw += i % 32 < 16 && i / 32 < 8 ? "\xff\0\0"s : "\0\0\xff"s;
        encode_raw(path, "rgb24", {32, 16}, raw, options);
    }

    static std::string error_message(const char* path) {
        return thrown_message<InputError>([&] { load_image(path); });
    }
};

TEST_F(ImageLoader, EveryPngPixelFormatBecomesLinearPremultiplied) {
    const double low = reference_srgb_to_linear(0.2);
    const double high = reference_srgb_to_linear(0.8);
    const double low_16bit = reference_srgb_to_linear(0x1234 / 65535.0);
    const std::string palette = "\0\0\0\0\xff\xcc\x33\x66"s + std::string(254 * 4, '\0');  // as B, G, R, A
    struct Case {
        const char* pixel_format;
        std::string pixel;
        glm::dvec4 expected;
    };
    const std::vector<Case> cases{
        {"monob", "\x80", {1, 1, 1, 1}},
        {"gray", "\xcc", {high, high, high, 1}},
        {"gray16be", "\x12\x34", {low_16bit, low_16bit, low_16bit, 1}},
        {"ya8", "\xcc\x66", glm::dvec4(high, high, high, 1) * 0.4},
        {"ya16be", "\x12\x34\x66\x66", glm::dvec4(low_16bit, low_16bit, low_16bit, 1) * 0.4},
        {"rgb24", "\x33\xcc\xff", {low, high, 1, 1}},
        {"rgba", "\x33\xcc\xff\x66", glm::dvec4(low, high, 1, 1) * 0.4},
        {"rgba64be", "\x12\x34\xcc\xcc\xff\xff\x66\x66", glm::dvec4(low_16bit, high, 1, 1) * 0.4},
        {"pal8", "\x01" + palette, glm::dvec4(low, high, 1, 1) * 0.4}};
    for (const Case& test_case : cases) {
        SCOPED_TRACE(test_case.pixel_format);
        encode_raw("a.png", test_case.pixel_format, {1, 1}, test_case.pixel);
        expect_near(load_image("a.png").pixels.at(0), test_case.expected, 1e-6);
    }
}

TEST_F(ImageLoader, OneBitPngKeepsItsColorKey) {
    encode_raw("a.png", "monob", {2, 1}, "\x80");
    const std::string png = contents_of("a.png");
    const std::string black_color_key = "\0\0\0\2tRNS\0\0\x76\x93\xcd\x38"s;
    save("a.png", std::string(png).insert(png.find("IDAT") - 4, black_color_key));
    EXPECT_TRUE(load_image("a.png").pixels == (std::vector{glm::vec4(1), glm::vec4(0)}));
}

TEST_F(ImageLoader, LoadsUprightWhateverTheCodecOrExtension) {
    for (const char* options :
         {"-c:v png", "-c:v png -flags +ildct", "-q:v 1 -pix_fmt yuvj420p", "-q:v 1 -pix_fmt yuvj444p"}) {
        SCOPED_TRACE(options);
        encode_corner_image("a.jpg", options);
        const LinearImage image = load_image("a.jpg");
        ASSERT_EQ(image.size, (Size{32, 16}));
        expect_near(image.pixels.front(), {1, 0, 0, 1}, 0.03);
        expect_near(image.pixels.back(), {0, 0, 1, 1}, 0.03);
    }
}

TEST_F(ImageLoader, AppliesExifOrientation) {
    encode_corner_image("stored.jpg", "-q:v 1 -pix_fmt yuvj444p");
    // From the Exif standard: the corner at which the first stored pixel is shown, in reading order.
    const std::array<size_t, 8> red_corner{0, 1, 3, 2, 0, 1, 3, 2};
    for (char tag = 1; tag <= 8; ++tag) {
        SCOPED_TRACE(int{tag});
        const std::string exif =
            "\xff\xe1\0\x22"s + "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + tag + std::string(7, '\0');
        save("a.jpg", contents_of("stored.jpg").insert(2, exif));
        const LinearImage image = load_image("a.jpg");
        ASSERT_EQ(image.size, (tag < 5 ? Size{32, 16} : Size{16, 32}));
        const size_t width = image.size.width;
        const std::array<size_t, 4> corners{0, width - 1, image.size.area() - width, image.size.area() - 1};
        expect_near(image.pixels[corners[red_corner[tag - 1]]], {1, 0, 0, 1}, 0.03);
    }
}

TEST_F(ImageLoader, TurnsAPngAsPillowDoes) {
    shell_output(R"sh(/usr/bin/python3 -c 'from PIL import Image, ImageOps
for tag in range(1, 9):
    exif = Image.Exif()
    exif.endian = "<>"[tag % 2]
    exif[0x10f], exif[0x112] = "maker", tag
    Image.frombytes("L", (3, 2), bytes(range(0, 240, 40))).save(f"{tag}.png", exif=exif)
    ImageOps.exif_transpose(Image.open(f"{tag}.png")).save(f"upright{tag}.bmp")
    Image.open(f"upright{tag}.bmp").save(f"upright{tag}.png")')sh");
    for (int tag = 1; tag <= 8; ++tag) {
        const LinearImage expected = load_image(fmt::format("upright{}.png", tag));
        ASSERT_EQ(expected.size, (tag < 5 ? Size{3, 2} : Size{2, 3}));
        const std::string png = contents_of(fmt::format("{}.png", tag));
        const size_t exif = png.find("eXIf") - 4;
        const size_t pixels = png.find("IDAT") - 4;
        const size_t end = png.find("IEND") - 4;
        const std::string exif_last =
            png.substr(0, exif) + png.substr(pixels, end - pixels) + png.substr(exif, pixels - exif) + png.substr(end);
        for (const std::string& bytes : {png, exif_last}) {
            save("a.png", bytes);
            const LinearImage image = load_image("a.png");
            EXPECT_TRUE(image.size == expected.size && image.pixels == expected.pixels) << tag;
        }
    }
}

TEST(Exif, AMalformedBlockIsUpright) {
    const std::string block = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06"s;
    EXPECT_EQ(parse_exif_orientation(block), 6);
    EXPECT_EQ(parse_exif_orientation("Exif\0\0"s + block), 6);
    for (size_t length = 0; length < block.size(); ++length)
        EXPECT_EQ(parse_exif_orientation(block.substr(0, length)), 1);
}

TEST_F(ImageLoader, ErrorsNameTheFileAndTheCause) {
    EXPECT_THAT(error_message("gone.png"), AllOf(HasSubstr("gone.png"), HasSubstr("No such file")));
    EXPECT_THAT(error_message("."), HasSubstr("folder"));
    for (const char* bytes : {"", "GIF89a"}) {
        save("a.png", bytes);
        EXPECT_THAT(error_message("a.png"), HasSubstr("neither a PNG nor a JPEG"));
    }
    encode_raw("wide.png", "gray", {8193, 1}, std::string(8193, 'x'));
    EXPECT_THAT(error_message("wide.png"), HasSubstr("8193x1"));
}

TEST_F(ImageLoader, RejectsTruncatedFiles) {
    for (const char* path : {"a.png", "a.jpg"}) {
        encode_corner_image(path, "-q:v 1");
        const std::string complete = contents_of(path);
        for (const size_t length : {size_t{12}, complete.size() / 2, complete.size() - 24}) {
            save(path, complete.substr(0, length));
            EXPECT_THAT(error_message(path), HasSubstr("cut short")) << path << " at " << length;
        }
    }
}

}  // namespace
}  // namespace plume
