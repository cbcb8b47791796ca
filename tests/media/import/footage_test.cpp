#include "core/image/footage.h"
#include "core/errors.h"
#include "core/image/color.h"
#include "media/import/footage_loader.h"
#include "media/import/image_loader.h"
#include "support/files.h"

namespace plume {
namespace {

class FootageFiles : public InEmptyFolder {
protected:
    /// Thirty grey frames at 10 fps, of which frame n has the level 8 n.
    static void make_ramp(const std::string& output) {
        shell_output(
            "ffmpeg -nostdin -v error -f lavfi -i 'color=s=32x16:r=10:d=3,format=gbrp,geq=r=8*N:g=8*N:b=8*N' " +
            output);
    }
    static double level_at(const Footage& footage, double time) {
        return 255 * linear_to_srgb(footage.frame_at(time, {10, 1})->pixels[40].g);
    }
    ImportReport report;
};

TEST_F(FootageFiles, AVideoAndASequenceGiveTheFrameOfAnyTimeInAnyOrder) {
    make_ramp("-pix_fmt yuv420p -g 12 -crf 10 plate.mp4");
    make_ramp("-start_number 1001 plate.%04d.png");
    for (const char* path : {"plate.mp4", "plate.%04d.png"}) {
        const std::shared_ptr<const Footage> footage = open_footage(path, report);
        EXPECT_NEAR(footage->duration({10, 1}).value_or(0), 3, 1e-3) << path;
        for (const int frame : {0, 1, 17, 29, 11, 10, 3, 3, 25})
            EXPECT_NEAR(level_at(*footage, frame / 10.0), 8 * frame, 2.5) << path;
        EXPECT_NEAR(level_at(*footage, -1), 0, 2.5) << path;
        EXPECT_NEAR(level_at(*footage, 99), 8 * 29, 2.5) << path;
    }
}

TEST_F(FootageFiles, AGapOrAnUnreadableFileIsAnError) {
    make_ramp("plate.%02d.png");
    std::filesystem::remove("plate.07.png");
    EXPECT_THAT(thrown_message<InputError>([&] { open_footage("plate.%02d.png", report); }), testing::HasSubstr("07"));
    save("plate.mp4", "not a video");
    EXPECT_THAT(thrown_message<InputError>([&] { open_footage("plate.mp4", report); }),
                testing::HasSubstr("plate.mp4"));
}

TEST_F(FootageFiles, ARadiancePictureIsReadPlainOrRunLengthEncoded) {
    using namespace std::string_literals;
    const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n";
    std::string plain = header;
    for (int pixel = 0; pixel < 8; ++pixel) plain += "\x80\x40\x20\x83";
    save("plain.hdr", plain);
    const std::string runs = header + "\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x83"s;
    save("runs.hdr", runs);
    for (const char* path : {"plain.hdr", "runs.hdr"}) {
        const glm::vec4 pixel = load_image(path).pixels.at(7);
        EXPECT_LT(glm::distance(pixel, glm::vec4(4, 2, 1, 1)), 0.03) << path;
    }
    save("short.hdr", runs.substr(0, runs.size() - 2));
    EXPECT_THAT(thrown_message<InputError>([] { load_image("short.hdr"); }), testing::HasSubstr("short.hdr"));
}

}  // namespace
}  // namespace plume
