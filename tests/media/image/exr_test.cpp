#include "media/image/exr.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include "core/errors.h"

#include "media/image/frame_loader.h"
#include "media/output/formats.h"
#include "support/files.h"

namespace plume {
namespace {

class Exr : public InEmptyFolder {
protected:
    /// 5x40, so that it has several chunks. Every value is exact as a half float.
    static LinearImage gradient() {
        LinearImage image{{5, 40}, {}};
        for (int i = 0; i < 200; ++i) image.pixels.push_back(glm::vec4(i, 2 * i, 200 - i, 4) / 16.F);
        return image;
    }

    static void write(const char* path, const LinearImage& image) {
        AtomicFile file(path);
        write_exr({.linear = image}, {.size = image.size, .alpha = AlphaMode::premultiplied}, file);
        file.commit();
    }
};

TEST_F(Exr, RoundTripsAndIsDeterministic) {
    write("a.exr", gradient());
    write("b.exr", gradient());
    EXPECT_TRUE(contents_of("a.exr") == contents_of("b.exr"));
    EXPECT_TRUE(load_frame("a.exr").linear.pixels == gradient().pixels);
}

TEST_F(Exr, RoundsTowardsZeroAndStaysFinite) {
    write("a.exr", {{1, 1}, {{1.0009F, -1.0009F, 1e6F, 0x1.fp-24F}}});
    EXPECT_TRUE(load_frame("a.exr").linear.pixels.at(0) == glm::vec4(1, -1, 65504, 0x1p-24F));
}

TEST_F(Exr, ReadsTilesAndOtherCompressions) {
    write("a.exr", gradient());
    for (const std::string compression : {"none", "piz", "dwab"}) {
        shell_output(fmt::format("exrmaketiled -t 4 16 -z {} a.exr b.exr", compression));
        const LinearImage image = load_frame("b.exr").linear;
        ASSERT_EQ(image.size, gradient().size);
        EXPECT_NEAR(image.pixels[102].g, 204.F / 16, compression == "dwab" ? 0.5 : 0) << compression;
    }
}

TEST_F(Exr, PlacesTheDataWindowInTheDisplayWindow) {
    write("a.exr", gradient());
    std::string bytes = contents_of("a.exr");
    const std::array<int32_t, 4> window{-1, 2, 2, 4};
    bytes.replace(bytes.find("displayWindow") + sizeof "displayWindow" + sizeof "box2i" + 4, sizeof window,
                  reinterpret_cast<const char*>(window.data()), sizeof window);
    save("a.exr", bytes);
    const LinearImage image = load_frame("a.exr").linear;
    ASSERT_EQ(image.size, (Size{4, 3}));
    EXPECT_TRUE(image.pixels[0] == glm::vec4(0));
    EXPECT_TRUE(image.pixels[1] == gradient().pixels[10]);
    EXPECT_TRUE(image.pixels[11] == gradient().pixels[22]);
}

TEST_F(Exr, RejectsTruncatedFiles) {
    write("a.exr", gradient());
    const std::string complete = contents_of("a.exr");
    for (const size_t length : {size_t{12}, complete.size() / 2, complete.size() - 1}) {
        save("a.exr", complete.substr(0, length));
        EXPECT_THAT(thrown_message<InputError>([] { load_frame("a.exr"); }),
                    testing::HasSubstr("a.exr: the EXR is damaged"));
    }
}

/// Frame 3 of a second at 25 fps, with the background [0.25, 0.5, 2].
TEST(ReleasedFrames, OpenWithTheirPixelsAndMetadata) {
    const std::string stem = PLUME_SOURCE_DIR "/tests/media/released/0.1.0";
    for (const char* extension : {".png", ".exr"}) {
        const ClipInfo clip = read_frame_metadata(stem + extension).value();
        EXPECT_EQ(clip.digest, "bceabba12c44ed2a8db8da0ab512a0b2");
        EXPECT_EQ(clip.frame_count, 25);
        EXPECT_EQ(clip.requested_frames.first, 3);
        EXPECT_EQ(frame_size(load_frame(stem + extension)), (Size{8, 4}));
        std::ifstream file(stem + extension, std::ios::binary);
        EXPECT_TRUE(std::get<ImageFileFormat>(output_format_for(stem + extension).writer).is_complete(file));
    }
    EXPECT_TRUE(load_frame(stem + ".exr").linear.pixels == std::vector(32, glm::vec4(0.25, 0.5, 2, 1)));
    EXPECT_EQ(load_frame(stem + ".png").srgb8.rgba.at(1), 188);
}

}  // namespace
}  // namespace plume
