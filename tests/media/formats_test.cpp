/// Checks each format with independent decoders: the ffmpeg program, Pillow and OpenEXR's tools.

#include "media/formats.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <cstring>

#include "core/errors.h"
#include "media/bleed.h"
#include "media/destination.h"
#include "media/frame_file.h"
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

Frame test_card(int number, bool has_alpha) {
    Frame frame{.bytes = {card_size, {}}, .light = {card_size, {}}};
    for (size_t pixel = 0; pixel < card_size.area(); ++pixel) {
        const glm::ivec4 color = stripe_color(static_cast<int>(pixel % 64 / 16), number, has_alpha);
        for (int channel = 0; channel < 4; ++channel) frame.bytes.rgba.push_back(static_cast<uint8_t>(color[channel]));
        frame.light.pixels.push_back(glm::vec4(color) / glm::vec4(16, 16, 16, 256));
    }
    add_forms(frame, {.words = true});
    return frame;
}

std::unique_ptr<FrameSink> sink_with_cards(const std::string& path, const Clip& clip, int count) {
    const Destination destination(path);
    destination.check(clip);
    std::unique_ptr<FrameSink> sink = destination.open(clip);
    for (int number = 0; number < count; ++number) sink->write(test_card(number, clip.alpha.has_value()), number);
    return sink;
}

/// While in scope, a write beyond `bytes` into any file fails, as on a full disk.
class SmallDisk {
public:
    explicit SmallDisk(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &limit_);
        const rlimit small{bytes, limit_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &small);
    }
    ~SmallDisk() {
        setrlimit(RLIMIT_FSIZE, &limit_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    rlimit limit_{};
    sighandler_t handler_ = std::signal(SIGXFSZ, SIG_IGN);
};

class Formats : public InEmptyFolder {
protected:
    /// Runs a Python statement for each frame. Uses Debian's Python, since another on the path may lack Pillow.
    static std::string by_pillow(const std::string& path, const std::string& statement) {
        return output_of(
            fmt::format(R"sh(PATH=/usr/bin:$PATH python3 -c 'import sys; from PIL import Image, ImageSequence
for frame in ImageSequence.Iterator(Image.open("{}")): rgba = frame.convert("RGBA"); {}')sh",
                        path, statement));
    }
    static bool is_animation(const std::string& path) {
        return path.ends_with(".gif") || path.ends_with(".apng") || path.ends_with(".webp");
    }
    /// Decodes every frame. Y4M cannot record that it is BT.709, so ffmpeg is told.
    static std::string rgba_of(const std::string& path) {
        if (is_animation(path)) return by_pillow(path, "sys.stdout.buffer.write(rgba.tobytes())");
        return output_of(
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
    Encoding encoding;
};

void PrintTo(const VideoCase& each, std::ostream* stream) {
    *stream << each.codec << (each.has_alpha ? "_alpha" : "") << (each.encoding.bits == 16 ? "_deep" : "");
}

class EachVideo : public Formats, public testing::WithParamInterface<VideoCase> {
protected:
    const std::string path = "50%: a." + GetParam().extension;
    const Clip clip{
        card_size, {25, 1}, GetParam().encoding, GetParam().has_alpha ? std::optional(Alpha::straight) : std::nullopt};
};

TEST_P(EachVideo, PreservesFramesRateColorAndAlpha) {
    constexpr int count = 5;
    sink_with_cards(path, clip, count)->finish();
    EXPECT_THAT(files_in(), ElementsAre(path));
    if (is_animation(path)) {
        EXPECT_EQ(by_pillow(path, R"(print(round(frame.info["duration"]), end=" "))"), "40 40 40 40 40 ");
    } else {
        EXPECT_EQ(probed(path, "stream=codec_name,r_frame_rate"),
                  "codec_name=" + GetParam().codec + "\nr_frame_rate=25/1\n");
    }
    const std::string pixels = rgba_of(path);
    ASSERT_EQ(pixels.size(), count * 4 * card_size.area());
    for (int frame = 0; frame < count; ++frame) {
        for (int stripe = 0; stripe < 4; ++stripe) {
            const glm::ivec4 want = stripe_color(stripe, frame, GetParam().has_alpha);
            const size_t at = 4 * static_cast<size_t>((frame * 32 + 16) * 64 + 16 * stripe + 8);
            for (int channel = want.a == 0 ? 3 : 0; channel < 4; ++channel) {
                EXPECT_NEAR(static_cast<uint8_t>(pixels[at + channel]), want[channel], GetParam().tolerance)
                    << frame << " " << stripe << " " << channel;
            }
        }
    }
}

TEST_P(EachVideo, FullDiskOrInterruptKeepsTheOldFile) {
    sink_with_cards(path, clip, 3)->finish();
    const std::string whole = contents_of(path);
    for (const size_t room : {size_t{10}, whole.size() / 2, whole.size() - 1}) {
        const std::string message = message_of<MachineError>([&] {
            const SmallDisk disk(room);
            sink_with_cards(path, clip, 3)->finish();
        });
        EXPECT_THAT(message, AllOf(HasSubstr(path), HasSubstr("too large"))) << room;
    }
    EXPECT_EQ(sink_with_cards(path, clip, 0)->finish_early(), "");
    const std::string part = "50%: a.partial." + GetParam().extension;
    EXPECT_EQ(sink_with_cards(path, clip, 2)->finish_early(), part);
    EXPECT_GE(rgba_of(part).size(), 4 * card_size.area());
    EXPECT_TRUE(contents_of(path) == whole);
    EXPECT_THAT(files_in(), testing::UnorderedElementsAre(path, part));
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
    sink_with_cards("a.gif", {card_size, {30, 1}}, 3)->finish();
    EXPECT_EQ(by_pillow("a.gif", R"(print(frame.info["duration"], frame.info.get("loop")))"),
              "30 None\n40 None\n30 None\n");
    for (const std::string path : {"a.gif", "a.apng", "a.webp"}) {
        sink_with_cards(path, {.size = card_size, .loop = true}, 2)->finish();
        EXPECT_THAT(by_pillow(path, R"(print(frame.info.get("loop")))"), testing::StartsWith("0\n")) << path;
    }
}

TEST_F(Formats, SixteenBitFormatsAreLossless) {
    Frame frame{.words = {{5, 3}, {}}};
    for (int index = 0; index < 60; ++index) frame.words.rgba.push_back(static_cast<uint16_t>(1093 * index + 1));
    const std::string want(reinterpret_cast<const char*>(frame.words.rgba.data()), 120);
    for (const std::string path : {"a.png", "a.mkv"}) {
        const auto sink = Destination(path).open({{5, 3}, {}, {.bits = 16}, Alpha::straight});
        sink->write(frame, 0);
        sink->finish();
        EXPECT_THAT(decoded(path, "rgba64le"),
                    testing::ElementsAreArray(std::vector<uint8_t>(want.begin(), want.end())))
            << path;
    }
    EXPECT_EQ(load_frame("a.png").words.rgba, frame.words.rgba);
}

TEST_F(Formats, ExrHasHalfFloatsAboveOneAndMetadataThatOpenExrReads) {
    sink_with_cards("a.exr", {.size = card_size, .alpha = Alpha::straight, .frame_count = 9, .digest = "abc"}, 1);
    EXPECT_THAT(output_of("exrheader a.exr"), AllOf(HasSubstr("A, 16-bit floating-point"), HasSubstr("digest=abc")));
    output_of("exrmaketiled -z none a.exr tiled.exr");  // OpenEXR itself decodes each pixel
    const std::vector<uint8_t> bytes = decoded("tiled.exr", "gbrapf32le");
    ASSERT_EQ(bytes.size(), 16 * card_size.area());
    std::array<float, 4> gbra{};
    for (size_t plane = 0; plane < 4; ++plane)
        std::memcpy(&gbra[plane], &bytes[4 * (plane * card_size.area() + 40)], 4);
    EXPECT_THAT(gbra, ElementsAre(220.F / 16, 60.F / 16, 30.F / 16, 40.F / 256));
    EXPECT_EQ(read_stamp("a.exr").value().frame_count, 9);
}

TEST_F(Formats, FullDiskKeepsTheOldImageAndTruncationIsDetected) {
    for (const std::string path : {"a.png", "a.exr"}) {
        const Clip clip{.size = card_size, .digest = "abc"};
        sink_with_cards(path, clip, 1);
        const std::string whole = contents_of(path);
        const auto is_whole = std::get<PictureFormat>(frame_format_of(path).kind).is_whole;
        for (const size_t room : {size_t{10}, whole.size() / 2, whole.size() - 1, whole.size()}) {
            std::istringstream part(whole.substr(0, room));
            EXPECT_EQ(is_whole(part), room == whole.size()) << path << " " << room;
            const std::string message = message_of<MachineError>([&] {
                const SmallDisk disk(room);
                sink_with_cards(path, clip, 1);
            });
            EXPECT_EQ(message.starts_with("cannot write " + path), room < whole.size()) << message;
            EXPECT_TRUE(contents_of(path) == whole);
        }
    }
    EXPECT_THAT(files_in(), ElementsAre("a.exr", "a.png"));
}

TEST_F(Formats, IncompatibleFormatErrorListsAlternatives) {
    for (const char* path : {"a.mp4", "a.gif", "-"}) {
        EXPECT_THAT(message_of<InputError>([&] {
                        Destination(path).check({card_size, {}, {}, Alpha::straight});
                    }),
                    HasSubstr("alpha of transparent frames; write .webm, .mov, .mkv, .apng, .webp, .png or .exr"));
    }
    EXPECT_THAT(message_of<InputError>([] {
                    Destination("a.gif").check({card_size, {60, 1}});
                }),
                HasSubstr("--fps 50"));
    EXPECT_THAT(formats_for({{33, 33}}), AllOf(HasSubstr(".webm"), Not(HasSubstr(".mp4"))));
    EXPECT_THAT(missing_for({.encoder = "libx999"}), HasSubstr("no libx999 encoder"));
}

TEST(AlphaBleed, FillsOnlyTransparentPixelsWithTheNearestColor) {
    Frame frame{.bytes = {{64, 9}, std::vector<uint8_t>(4 * 64 * 9)}};
    const auto pixel = [&](int x, int y) { return std::span(frame.bytes.rgba).subspan(4 * (y * 64 + x), 4); };
    std::ranges::copy(std::array{250, 10, 0, 1}, pixel(5, 4).begin());
    std::ranges::copy(std::array{0, 20, 240, 255}, pixel(58, 4).begin());
    bleed(frame);
    EXPECT_THAT(pixel(5, 4), ElementsAre(250, 10, 0, 1));
    EXPECT_THAT(pixel(4, 3), ElementsAre(250, 10, 0, 0));
    EXPECT_THAT(pixel(0, 0), ElementsAre(250, 10, 0, 0));
    EXPECT_THAT(pixel(63, 8), ElementsAre(0, 20, 240, 0));
}

}  // namespace
}  // namespace plume
