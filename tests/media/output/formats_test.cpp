/// Checks each format with independent decoders: the ffmpeg program, Pillow and OpenEXR's tools.

#include "media/output/formats.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <cstring>
#include <iterator>
#include <sstream>

#include "core/errors.h"
#include "media/image/alpha_bleed.h"
#include "media/image/frame_loader.h"
#include "media/image/png.h"
#include "media/output/destination.h"
#include "support/files.h"

namespace plume {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr Size card_size{64, 32};

/// Four flat stripes, each of 16 columns. The first changes with the frame.
glm::ivec4 stripe_color(int stripe, int frame, bool has_alpha) {
    const std::array<glm::ivec4, 4> colors{
        {{20 * frame, 90, 200, 255}, {255, 0, 0, 128}, {30, 220, 60, 40}, {0, 0, 0, 0}}};
    return {glm::ivec3(colors[stripe]), has_alpha ? colors[stripe].a : 255};
}

Frame test_card(int frame_number, bool has_alpha) {
    Frame frame{.srgb8 = {card_size, {}}, .linear = {card_size, {}}};
    for (size_t pixel = 0; pixel < card_size.area(); ++pixel) {
        const glm::ivec4 color = stripe_color(static_cast<int>(pixel % 64 / 16), frame_number, has_alpha);
        for (int channel = 0; channel < 4; ++channel) frame.srgb8.rgba.push_back(static_cast<uint8_t>(color[channel]));
        frame.linear.pixels.push_back(glm::vec4(color) / glm::vec4(16, 16, 16, 256));
    }
    convert_bit_depth(frame, {.srgb16 = true});
    return frame;
}

std::unique_ptr<FrameSink> write_test_cards(const std::string& path, const ClipInfo& clip, int count) {
    const Destination destination(path);
    destination.check(clip);
    std::unique_ptr<FrameSink> sink = destination.open(clip);
    for (int frame_number = 0; frame_number < count; ++frame_number)
        sink->write(test_card(frame_number, clip.alpha.has_value()), frame_number);
    return sink;
}

/// While in scope, a write beyond `bytes` into any file fails, as on a full disk.
class ScopedFileSizeLimit {
public:
    explicit ScopedFileSizeLimit(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &saved_limit_);
        const rlimit lowered{bytes, saved_limit_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &lowered);
    }
    ~ScopedFileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &saved_limit_);
        std::signal(SIGXFSZ, saved_handler_);
    }

private:
    rlimit saved_limit_{};
    sighandler_t saved_handler_ = std::signal(SIGXFSZ, SIG_IGN);
};

class Formats : public InEmptyFolder {
protected:
    /// Runs a Python statement for each frame. Uses Debian's Python, since another on the path may lack Pillow.
    static std::string run_pillow(const std::string& path, const std::string& statement) {
        return shell_output(
            fmt::format(R"sh(PATH=/usr/bin:$PATH python3 -c 'import sys; from PIL import Image, ImageSequence
for frame in ImageSequence.Iterator(Image.open("{}")): rgba = frame.convert("RGBA"); {}')sh",
                        path, statement));
    }
    static bool is_animation(const std::string& path) {
        return path.ends_with(".gif") || path.ends_with(".apng") || path.ends_with(".webp");
    }
    /// Decodes every frame. Y4M cannot record that it is BT.709, so ffmpeg is told.
    static std::string decode_rgba(const std::string& path) {
        if (is_animation(path)) return run_pillow(path, "sys.stdout.buffer.write(rgba.tobytes())");
        return shell_output(
            fmt::format("ffmpeg -nostdin -v error {} -i 'file:{}' {} -sws_flags accurate_rnd+full_chroma_int "
                        "-f rawvideo -pix_fmt rgba -",
                        path.ends_with(".webm") ? "-c:v libvpx-vp9" : "", path,
                        path.ends_with(".y4m") ? "-vf scale=in_color_matrix=bt709" : ""));
    }
};

struct VideoCase {
    std::string extension;
    std::string codec;  ///< As ffprobe names it.
    int tolerance;
    bool has_alpha = false;
    EncodingSettings encoding;
};

void PrintTo(const VideoCase& test_case, std::ostream* stream) {
    *stream << test_case.codec << (test_case.has_alpha ? "_alpha" : "")
            << (test_case.encoding.bits == 16 ? "_deep" : "");
}

class EachVideo : public Formats, public testing::WithParamInterface<VideoCase> {
protected:
    const std::string path = "50%: a." + GetParam().extension;
    const ClipInfo clip{card_size,
                        {25, 1},
                        GetParam().encoding,
                        GetParam().has_alpha ? std::optional(AlphaMode::straight) : std::nullopt};
};

TEST_P(EachVideo, PreservesFramesRateColorAndAlpha) {
    constexpr int count = 5;
    write_test_cards(path, clip, count)->finish();
    EXPECT_THAT(files_in(), ElementsAre(path));
    if (is_animation(path)) {
        EXPECT_EQ(run_pillow(path, R"(print(round(frame.info["duration"]), end=" "))"), "40 40 40 40 40 ");
    } else {
        EXPECT_EQ(run_ffprobe(path, "stream=codec_name,r_frame_rate"),
                  "codec_name=" + GetParam().codec + "\nr_frame_rate=25/1\n");
    }
    const std::string pixels = decode_rgba(path);
    ASSERT_EQ(pixels.size(), count * 4 * card_size.area());
    for (int frame = 0; frame < count; ++frame) {
        for (int stripe = 0; stripe < 4; ++stripe) {
            const glm::ivec4 expected = stripe_color(stripe, frame, GetParam().has_alpha);
            const size_t offset = 4 * static_cast<size_t>((frame * 32 + 16) * 64 + 16 * stripe + 8);
            for (int channel = expected.a == 0 ? 3 : 0; channel < 4; ++channel) {
                EXPECT_NEAR(static_cast<uint8_t>(pixels[offset + channel]), expected[channel], GetParam().tolerance)
                    << frame << " " << stripe << " " << channel;
            }
        }
    }
}

TEST_P(EachVideo, FullDiskOrInterruptKeepsTheOldFile) {
    write_test_cards(path, clip, 3)->finish();
    const std::string complete = contents_of(path);
    for (const size_t max_bytes : {size_t{10}, complete.size() / 2, complete.size() - 1}) {
        const std::string message = thrown_message<MachineError>([&] {
            const ScopedFileSizeLimit limit(max_bytes);
            write_test_cards(path, clip, 3)->finish();
        });
        EXPECT_THAT(message, AllOf(HasSubstr(path), HasSubstr("too large"))) << max_bytes;
    }
    EXPECT_EQ(write_test_cards(path, clip, 0)->finish_partial(), "");
    const std::string partial = "50%: a.partial." + GetParam().extension;
    EXPECT_EQ(write_test_cards(path, clip, 2)->finish_partial(), partial);
    EXPECT_GE(decode_rgba(partial).size(), 4 * card_size.area());
    EXPECT_TRUE(contents_of(path) == complete);
    EXPECT_THAT(files_in(), testing::UnorderedElementsAre(path, partial));
}

INSTANTIATE_TEST_SUITE_P(
    Formats, EachVideo,
    testing::Values(VideoCase{"mp4", "h264", 4}, VideoCase{"mp4", "hevc", 4, false, {.codec = Codec::hevc}},
                    VideoCase{"mp4", "av1", 4, false, {.codec = Codec::av1}}, VideoCase{"webm", "vp9", 4},
                    VideoCase{"webm", "vp9", 4, true}, VideoCase{"mov", "prores", 2},
                    VideoCase{"mov", "prores", 2, true}, VideoCase{"mkv", "ffv1", 0}, VideoCase{"mkv", "ffv1", 0, true},
                    VideoCase{"mkv", "ffv1", 1, true, {.bits = 16}}, VideoCase{"y4m", "rawvideo", 2},
                    VideoCase{"gif", "gif", 4}, VideoCase{"apng", "apng", 0, true}, VideoCase{"webp", "webp", 4, true},
                    VideoCase{"webp", "lossless_webp", 0, false, {.quality = 100}}));

TEST_F(Formats, AnimationsKeepAnUnevenRateAndRepeatOnlyIfAsked) {
    write_test_cards("a.gif", {card_size, {30, 1}}, 3)->finish();
    EXPECT_EQ(run_pillow("a.gif", R"(print(frame.info["duration"], frame.info.get("loop")))"),
              "30 None\n40 None\n30 None\n");
    for (const std::string path : {"a.gif", "a.apng", "a.webp"}) {
        write_test_cards(path, {.size = card_size, .loop = true}, 2)->finish();
        EXPECT_THAT(run_pillow(path, R"(print(frame.info.get("loop")))"), testing::StartsWith("0\n")) << path;
    }
}

TEST_F(Formats, ApngKeepsColorWithoutAlphaThroughStillAndChangingFrames) {
    const auto sink = Destination("a.apng").open({card_size, {30000, 1001}, {}, AlphaMode::premultiplied});
    Frame frame{.srgb8 = {card_size, std::vector<uint8_t>(4 * card_size.area())}};
    std::vector<uint8_t> expected;
    for (int number = 0; number < 6; ++number) {
        if (number != 3) frame.srgb8.rgba[4 * (70 * number + 9)] = frame.srgb8.rgba[4 * (2047 - 5 * number) + 2] = 200;
        sink->write(frame, number);
        expected.insert(expected.end(), frame.srgb8.rgba.begin(), frame.srgb8.rgba.end());
    }
    sink->finish();
    EXPECT_TRUE(decode_with_ffmpeg("a.apng", "rgba") == expected);
    EXPECT_TRUE(decode_rgba("a.apng") == std::string(expected.begin(), expected.end()));
    EXPECT_THAT(run_pillow("a.apng", R"(print(frame.n_frames, round(frame.info["duration"], 2)))"),
                testing::StartsWith("6 33.37\n"));
}

TEST_F(Formats, PngsOfColorAreTaggedAsSrgb) {
    for (const auto& [path, bits] : {std::pair{"a.png", 8}, {"b.png", 16}, {"c.apng", 8}}) {
        write_test_cards(path, {card_size, {}, {.bits = bits}}, 1)->finish();
        EXPECT_EQ(run_pillow(path, R"(print("srgb" in frame.info))"), "True\n") << path;
    }
    AtomicFile file("depth.png");
    write_png(test_card(0, true).srgb8, file, true, PngContent::data);
    file.commit();
    EXPECT_EQ(run_pillow("depth.png", R"(print("srgb" in frame.info, frame.mode))"), "False RGBA\n");
}

TEST_F(Formats, ALongGifHasEveryFrameAndTheColorsOfItsEnd) {
    constexpr Size size{512, 256};
    const auto color_of = [](int number) { return std::array{6 * number, 250 - 5 * number, 3 * number, 255}; };
    const auto sink = Destination("a.gif").open({size, {25, 1}});
    std::vector<double> expected;
    for (int number = 0; number < 40; ++number) {  // five times the palette's sample
        const std::array color = color_of(number);
        Frame frame{.srgb8 = {size, std::vector<uint8_t>(4 * size.area())}};
        for (size_t at = 0; at < frame.srgb8.rgba.size(); ++at) frame.srgb8.rgba[at] = color[at % 4];
        sink->write(frame, number);
        expected.push_back(40);
        expected.insert(expected.end(), color.begin(), color.begin() + 3);
    }
    sink->finish();
    std::istringstream read(
        run_pillow("a.gif", R"(print(frame.info["duration"], *rgba.resize((1, 1)).getpixel((0, 0))[:3]))"));
    // From FFmpeg 6 on, the palette goes through OkLab in fixed point, which rounds.
    EXPECT_THAT(std::vector<double>(std::istream_iterator<double>(read), {}),
                testing::Pointwise(testing::DoubleNear(2), expected));
}

TEST_F(Formats, SixteenBitFormatsAreLossless) {
    Frame frame{.srgb16 = {{5, 3}, {}}};
    for (int index = 0; index < 60; ++index) frame.srgb16.rgba.push_back(static_cast<uint16_t>(1093 * index + 1));
    const std::string expected(reinterpret_cast<const char*>(frame.srgb16.rgba.data()), 120);
    for (const std::string path : {"a.png", "a.mkv"}) {
        const auto sink = Destination(path).open({{5, 3}, {}, {.bits = 16}, AlphaMode::straight});
        sink->write(frame, 0);
        sink->finish();
        EXPECT_THAT(decode_with_ffmpeg(path, "rgba64le"),
                    testing::ElementsAreArray(std::vector<uint8_t>(expected.begin(), expected.end())))
            << path;
    }
    EXPECT_EQ(load_frame("a.png").srgb16.rgba, frame.srgb16.rgba);
}

TEST_F(Formats, ExrHasHalfFloatsAboveOneAndMetadataThatOpenExrReads) {
    write_test_cards("a.exr", {.size = card_size, .alpha = AlphaMode::straight, .frame_count = 9, .digest = "abc"}, 1);
    EXPECT_THAT(shell_output("exrheader a.exr"), AllOf(HasSubstr("A, 16-bit floating-point"), HasSubstr("digest=abc")));
    shell_output("exrmaketiled -z none a.exr tiled.exr");  // OpenEXR itself decodes each pixel
    const std::vector<uint8_t> bytes = decode_with_ffmpeg("tiled.exr", "gbrapf32le");
    ASSERT_EQ(bytes.size(), 16 * card_size.area());
    std::array<float, 4> gbra{};
    for (size_t plane = 0; plane < 4; ++plane)
        std::memcpy(&gbra[plane], &bytes[4 * (plane * card_size.area() + 40)], 4);
    EXPECT_THAT(gbra, ElementsAre(220.F / 16, 60.F / 16, 30.F / 16, 40.F / 256));
    EXPECT_EQ(read_frame_metadata("a.exr").value().frame_count, 9);
}

TEST_F(Formats, FullDiskKeepsTheOldImageAndTruncationIsDetected) {
    for (const std::string path : {"a.png", "a.exr"}) {
        const ClipInfo clip{.size = card_size, .digest = "abc"};
        write_test_cards(path, clip, 1);
        const std::string complete = contents_of(path);
        const auto is_complete = std::get<ImageFileFormat>(output_format_for(path).writer).is_complete;
        for (const size_t max_bytes : {size_t{10}, complete.size() / 2, complete.size() - 1, complete.size()}) {
            std::istringstream partial(complete.substr(0, max_bytes));
            EXPECT_EQ(is_complete(partial), max_bytes == complete.size()) << path << " " << max_bytes;
            const std::string message = thrown_message<MachineError>([&] {
                const ScopedFileSizeLimit limit(max_bytes);
                write_test_cards(path, clip, 1);
            });
            EXPECT_EQ(message.starts_with("cannot write " + path), max_bytes < complete.size()) << message;
            EXPECT_TRUE(contents_of(path) == complete);
        }
    }
    EXPECT_THAT(files_in(), ElementsAre("a.exr", "a.png"));
}

TEST_F(Formats, IncompatibleFormatErrorListsAlternatives) {
    for (const char* path : {"a.mp4", "a.gif", "-"}) {
        EXPECT_THAT(thrown_message<InputError>([&] {
                        Destination(path).check({card_size, {}, {}, AlphaMode::straight});
                    }),
                    HasSubstr("alpha of transparent frames; write .webm, .mov, .mkv, .apng, .webp, .png or .exr"));
    }
    EXPECT_THAT(thrown_message<InputError>([] {
                    Destination("a.gif").check({card_size, {60, 1}});
                }),
                HasSubstr("--fps 50"));
    EXPECT_THAT(compatible_extensions({{33, 33}}), AllOf(HasSubstr(".webm"), Not(HasSubstr(".mp4"))));
    EXPECT_THAT(missing_dependency({.encoder = "libx999"}), HasSubstr("no libx999 encoder"));
}

TEST(AlphaBleed, FillsOnlyTransparentPixelsWithTheNearestColor) {
    Frame frame{.srgb8 = {{64, 9}, std::vector<uint8_t>(4 * 64 * 9)}};
    const auto pixel = [&](int x, int y) { return std::span(frame.srgb8.rgba).subspan(4 * (y * 64 + x), 4); };
    std::ranges::copy(std::array{250, 10, 0, 1}, pixel(5, 4).begin());
    std::ranges::copy(std::array{0, 20, 240, 255}, pixel(58, 4).begin());
    bleed_alpha(frame);
    EXPECT_THAT(pixel(5, 4), ElementsAre(250, 10, 0, 1));
    EXPECT_THAT(pixel(4, 3), ElementsAre(250, 10, 0, 0));
    EXPECT_THAT(pixel(0, 0), ElementsAre(250, 10, 0, 0));
    EXPECT_THAT(pixel(63, 8), ElementsAre(0, 20, 240, 0));
}

}  // namespace
}  // namespace plume
