#include "media/picture.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "core/errors.h"
#include "support/files.h"

namespace plume {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

double light_of(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

void expect_near(const glm::vec4& got, const glm::dvec4& want, double tolerance) {
    for (int channel = 0; channel < 4; ++channel) EXPECT_NEAR(got[channel], want[channel], tolerance) << channel;
}

class ImageLoader : public InEmptyFolder {
protected:
    /// Encodes raw samples into a file with the ffmpeg program.
    static void make(const char* path, const char* raw_format, Size size, const std::string& raw,
                     const char* options = "") {
        save("raw", raw);
        output_of(fmt::format("ffmpeg -nostdin -y -v error -f rawvideo -pix_fmt {} -s {}x{} -i raw {} {}", raw_format,
                              size.width, size.height, options, path));
    }

    /// 32x16, red in its top left quarter and blue elsewhere.
    static void make_flag(const char* path, const char* options) {
        std::string raw;
        for (int i = 0; i < 32 * 16; ++i) raw += i % 32 < 16 && i / 32 < 8 ? "\xff\0\0"s : "\0\0\xff"s;
        make(path, "rgb24", {32, 16}, raw, options);
    }

    static std::string refusal(const char* path) {
        return message_of<InputError>([&] { load_picture(path); });
    }
};

TEST_F(ImageLoader, EveryPngPixelFormatBecomesLinearPremultiplied) {
    const double low = light_of(0.2);
    const double high = light_of(0.8);
    const double fine = light_of(0x1234 / 65535.0);
    const std::string palette = "\0\0\0\0\xff\xcc\x33\x66"s + std::string(254 * 4, '\0');  // as B, G, R, A
    struct Case {
        const char* layout;
        std::string pixel;
        glm::dvec4 want;
    };
    const std::vector<Case> cases{{"monob", "\x80", {1, 1, 1, 1}},
                                  {"gray", "\xcc", {high, high, high, 1}},
                                  {"gray16be", "\x12\x34", {fine, fine, fine, 1}},
                                  {"ya8", "\xcc\x66", glm::dvec4(high, high, high, 1) * 0.4},
                                  {"ya16be", "\x12\x34\x66\x66", glm::dvec4(fine, fine, fine, 1) * 0.4},
                                  {"rgb24", "\x33\xcc\xff", {low, high, 1, 1}},
                                  {"rgba", "\x33\xcc\xff\x66", glm::dvec4(low, high, 1, 1) * 0.4},
                                  {"rgba64be", "\x12\x34\xcc\xcc\xff\xff\x66\x66", glm::dvec4(fine, high, 1, 1) * 0.4},
                                  {"pal8", "\x01" + palette, glm::dvec4(low, high, 1, 1) * 0.4}};
    for (const Case& each : cases) {
        SCOPED_TRACE(each.layout);
        make("a.png", each.layout, {1, 1}, each.pixel);
        expect_near(load_picture("a.png").pixels.at(0), each.want, 1e-6);
    }
}

TEST_F(ImageLoader, OneBitPngKeepsItsColorKey) {
    make("a.png", "monob", {2, 1}, "\x80");
    const std::string png = contents_of("a.png");
    const std::string black_is_clear = "\0\0\0\2tRNS\0\0\x76\x93\xcd\x38"s;
    save("a.png", std::string(png).insert(png.find("IDAT") - 4, black_is_clear));
    EXPECT_TRUE(load_picture("a.png").pixels == (std::vector{glm::vec4(1), glm::vec4(0)}));
}

TEST_F(ImageLoader, LoadsUprightWhateverTheCodecOrExtension) {
    for (const char* options :
         {"-c:v png", "-c:v png -flags +ildct", "-q:v 1 -pix_fmt yuvj420p", "-q:v 1 -pix_fmt yuvj444p"}) {
        SCOPED_TRACE(options);
        make_flag("a.jpg", options);
        const LinearImage image = load_picture("a.jpg");
        ASSERT_EQ(image.size, (Size{32, 16}));
        expect_near(image.pixels.front(), {1, 0, 0, 1}, 0.03);
        expect_near(image.pixels.back(), {0, 0, 1, 1}, 0.03);
    }
}

TEST_F(ImageLoader, AppliesExifOrientation) {
    make_flag("stored.jpg", "-q:v 1 -pix_fmt yuvj444p");
    // From the Exif standard: the corner at which the first stored pixel is shown, in reading order.
    const std::array<size_t, 8> red_corner{0, 1, 3, 2, 0, 1, 3, 2};
    for (char tag = 1; tag <= 8; ++tag) {
        SCOPED_TRACE(int{tag});
        const std::string exif =
            "\xff\xe1\0\x22"s + "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + tag + std::string(7, '\0');
        save("a.jpg", contents_of("stored.jpg").insert(2, exif));
        const LinearImage image = load_picture("a.jpg");
        ASSERT_EQ(image.size, (tag < 5 ? Size{32, 16} : Size{16, 32}));
        const size_t width = image.size.width;
        const std::array<size_t, 4> corners{0, width - 1, image.size.area() - width, image.size.area() - 1};
        expect_near(image.pixels[corners[red_corner[tag - 1]]], {1, 0, 0, 1}, 0.03);
    }
}

TEST_F(ImageLoader, ErrorsNameTheFileAndTheCause) {
    EXPECT_THAT(refusal("gone.png"), AllOf(HasSubstr("gone.png"), HasSubstr("No such file")));
    EXPECT_THAT(refusal("."), HasSubstr("folder"));
    for (const char* bytes : {"", "GIF89a"}) {
        save("a.png", bytes);
        EXPECT_THAT(refusal("a.png"), HasSubstr("neither a PNG nor a JPEG"));
    }
    make("wide.png", "gray", {8193, 1}, std::string(8193, 'x'));
    EXPECT_THAT(refusal("wide.png"), HasSubstr("8193x1"));
}

TEST_F(ImageLoader, RejectsTruncatedFiles) {
    for (const char* path : {"a.png", "a.jpg"}) {
        make_flag(path, "-q:v 1");
        const std::string whole = contents_of(path);
        for (const size_t kept : {size_t{12}, whole.size() / 2, whole.size() - 24}) {
            save(path, whole.substr(0, kept));
            EXPECT_THAT(refusal(path), HasSubstr("cut short")) << path << " at " << kept;
        }
    }
}

}  // namespace
}  // namespace plume
