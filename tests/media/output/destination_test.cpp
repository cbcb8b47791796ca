#include <gmock/gmock.h>

#include <random>

#include "core/errors.h"
#include "media/output/atomic_file.h"
#include "media/output/destination.h"
#include "support/files.h"

namespace plume {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Rgb = std::array<int, 3>;

template <class ColorFunction>
Image make_image(Size size, ColorFunction color_at) {
    Image image{size, {}};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            for (const int level : color_at(x, y)) image.rgba.push_back(static_cast<uint8_t>(level));
            image.rgba.push_back(255);
        }
    }
    return image;
}

Image noise_image(Size size, unsigned seed = 1) {
    std::minstd_rand random(seed);
    const auto level = [&] { return static_cast<int>(random() >> 8 & 255); };
    return make_image(size, [&](int, int) { return Rgb{level(), level(), level()}; });
}

void write_frames(const std::string& path, const Image& image, int count = 1, FrameRate fps = {},
                  EncodingSettings encoding = {}) {
    const auto sink = Destination(path).open({image.size, fps, encoding});
    for (int frame = 0; frame < count; ++frame) sink->write({image}, frame);
    sink->finish();
}

using AtomicFiles = InEmptyFolder;

TEST_F(AtomicFiles, KeepTheOldContentsUntilCommitted) {
    save("a.txt", "old");
    AtomicFile file("a.txt");
    file.write("new");
    EXPECT_EQ(contents_of("a.txt"), "old");
    file.commit();
    EXPECT_EQ(contents_of("a.txt"), "new");
    EXPECT_THAT(files_in(), ElementsAre("a.txt"));
}

TEST_F(AtomicFiles, WriteThroughSymlinksAndIntoPipes) {
    save("real.txt", "old");
    std::filesystem::create_symlink("real.txt", "link.txt");
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    for (const std::string& path : {std::string("link.txt"), "/dev/fd/" + std::to_string(ends[1])}) {
        AtomicFile file(path);
        file.write("new");
        file.commit();
    }
    close(ends[1]);
    EXPECT_EQ(contents_of("real.txt"), "new");
    EXPECT_EQ(contents_of("/dev/fd/" + std::to_string(ends[0])), "new");
    close(ends[0]);
}

TEST_F(AtomicFiles, FailOnOpeningAnUnwritablePath) {
    save("plain", "a file, not a folder");
    for (const std::string path : {"plain/a.png", "plain/a.mp4", "plain/a.gif", "plain/a.webp", "plain/a.y4m"}) {
        EXPECT_THAT(thrown_message<MachineError>([&] {
                        Destination(path).open({{16, 16}});
                    }),
                    AllOf(HasSubstr(path), HasSubstr("Not a directory")));
    }
}

TEST(Destinations, NumberTheFramesOfASequence) {
    EXPECT_EQ(Destination("f/%04d.png").path_for(7), "f/0007.png");
    EXPECT_EQ(Destination("f/a###b.PNG").path_for(12345), "f/a12345b.PNG");
    EXPECT_EQ(Destination("50%/%d.png").path_for(7), "50%/7.png");
    EXPECT_EQ(Destination("C#/100%.png").kind(), Destination::Kind::still);
    EXPECT_EQ(Destination("take#1.mp4").kind(), Destination::Kind::video);
    EXPECT_EQ(Destination("take#2.png").kind(), Destination::Kind::still);
    EXPECT_EQ(Destination("100%done.mp4").kind(), Destination::Kind::video);
    EXPECT_EQ(Destination("{name}/{name}-%02d.png", "a#%d").path_for(7), "a#%d/a#%d-07.png");
    EXPECT_EQ(Destination("null").kind(), Destination::Kind::discard);
}

TEST(Destinations, ErrorsSuggestAFix) {
    const auto error_message = [](const char* text) {
        return thrown_message<InputError>([&] { return Destination(text); });
    };
    for (const char* text : {"a.avi", "a.csv", "a", "frames/", ""})
        EXPECT_THAT(error_message(text), HasSubstr(".png or .exr"));
    EXPECT_THAT(error_message("%d-##.png"), HasSubstr("two placeholders"));
    EXPECT_THAT(error_message("%04d.mp4"), HasSubstr("one file"));
    EXPECT_THAT(thrown_message<InputError>([] {
                    Destination("a.mp4").check({{65, 48}});
                }),
                AllOf(HasSubstr("65x48"), HasSubstr("--size 66x48")));
}

TEST(Destinations, KnowWhichFilesTheyOverwrite) {
    const Destination sequence("art/t%02d.png");
    EXPECT_TRUE(sequence.may_overwrite("./art/../art/t03.png", {0, 9}));
    for (const char* other : {"art/t10.png", "art/t3.png", "t03.png", "art/t.png"}) {
        EXPECT_FALSE(sequence.may_overwrite(other, {0, 9})) << other;
    }
    EXPECT_TRUE(Destination("a.mp4").may_overwrite("a.partial.mp4", {0, 9}));
}

using Png = InEmptyFolder;

TEST_F(Png, HoldsEveryByteOfEachFrameInNewFolders) {
    const Image image = noise_image({33, 17});
    write_frames("a/b/##.png", image, 2);
    EXPECT_THAT(files_in("a/b"), ElementsAre("00.png", "01.png"));
    EXPECT_EQ(decode_with_ffmpeg("a/b/01.png", "rgba"), image.rgba);
}

using Video = InEmptyFolder;

TEST_F(Video, HasEveryFrameAtTheExactRate) {
    const auto report = [](int frames, FrameRate fps) {
        write_frames("take:1.mp4", noise_image({16, 16}), frames, fps);
        return run_ffprobe("take:1.mp4", "stream=r_frame_rate,avg_frame_rate,duration,nb_read_frames");
    };
    EXPECT_EQ(report(1, {25, 1}), "r_frame_rate=25/1\navg_frame_rate=25/1\nduration=0.040000\nnb_read_frames=1\n");
    EXPECT_EQ(report(30, {30000, 1001}),
              "r_frame_rate=30000/1001\navg_frame_rate=30000/1001\nduration=1.001000\nnb_read_frames=30\n");
    EXPECT_THAT(report(3, {1, 100}), HasSubstr("duration=300.000000\nnb_read_frames=3\n"));
    EXPECT_THAT(report(7, {1000, 1}), HasSubstr("duration=0.007000\nnb_read_frames=7\n"));
}

TEST_F(Video, HasColorTagsAndFaststart) {
    write_frames("a.mp4", noise_image({2, 2}));
    EXPECT_EQ(run_ffprobe("a.mp4", "stream=codec_name,pix_fmt,color_range,color_space,color_transfer,color_primaries"),
              "codec_name=h264\npix_fmt=yuv420p\ncolor_range=tv\ncolor_space=bt709\ncolor_transfer=iec61966-2-1\n"
              "color_primaries=bt709\n");
    EXPECT_LT(contents_of("a.mp4").find("moov"), contents_of("a.mp4").find("mdat"));
}

TEST_F(Video, HasTheLevelsOfBt709) {
    // One flat macroblock for each colour, which the encoder keeps to within a level at this quality.
    const std::vector<Rgb> colors{{0, 0, 0},   {255, 255, 255}, {255, 0, 0}, {0, 255, 0},
                                  {0, 0, 255}, {10, 10, 10},    {5, 7, 12},  {200, 120, 40}};
    const Size size{16 * static_cast<int>(colors.size()), 16};
    write_frames("a.mp4", make_image(size, [&](int x, int) { return colors[x / 16]; }), 1, {}, {100});
    const std::vector<uint8_t> planes = decode_with_ffmpeg("a.mp4", "yuv420p");
    ASSERT_EQ(planes.size(), size.area() * 3 / 2);
    for (size_t i = 0; i < colors.size(); ++i) {
        const auto [red, green, blue] = colors[i];
        const double luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        const size_t chroma = size.area() + 4 * size.width / 2 + 8 * i + 4;
        EXPECT_NEAR(planes[8 * size.width + 16 * i + 8], 16 + 219 * luma / 255, 1) << i;
        EXPECT_NEAR(planes[chroma], 128 + 224 * (blue - luma) / 1.8556 / 255, 1) << i;
        EXPECT_NEAR(planes[chroma + size.area() / 4], 128 + 224 * (red - luma) / 1.5748 / 255, 1) << i;
    }
}

TEST_F(Video, IsDeterministicAndGrowsWithQuality) {
    const auto bytes_at = [](double quality) {
        const auto sink = Destination("a.mp4").open({{64, 64}, {}, {quality}});
        for (int frame = 0; frame < 12; ++frame) sink->write({noise_image({64, 64}, frame + 1)}, frame);
        sink->finish();
        return contents_of("a.mp4");
    };
    const std::string medium = bytes_at(60);
    EXPECT_TRUE(bytes_at(60) == medium);
    EXPECT_LT(bytes_at(0).size(), medium.size());
    EXPECT_GT(bytes_at(100).size(), medium.size());
}

}  // namespace
}  // namespace plume
