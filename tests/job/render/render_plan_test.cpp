#include <gmock/gmock.h>

#include "core/errors.h"
#include "job/render/render_plan.h"
#include "support/files.h"

namespace plume {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using Span = std::pair<int64_t, int64_t>;

class Plans : public InEmptyFolder {
protected:
    RenderPlan plan(std::vector<std::string> outputs, std::optional<FrameSelection> frames = {}) const {
        return plan_render({options, std::move(outputs), frames}, {.size = {64, 64}, .frame_count = 30});
    }
    std::string error_for(const std::vector<std::string>& outputs, std::optional<FrameSelection> frames = {}) const {
        return thrown_message<InputError>([&] { plan(outputs, frames); });
    }
    static Span span_of(FrameRange frames) { return {frames.first, frames.last}; }

    JobOptions options;
};

TEST_F(Plans, TakeTheWholeClipUnlessTold) {
    EXPECT_EQ(span_of(plan({"new/a.mp4"}).frames), Span(0, 29));
    EXPECT_EQ(span_of(plan({"new/%d.png"}, FrameSelection{3, 9}).frames), Span(3, 9));
    EXPECT_EQ(span_of(plan({"null"}, FrameSelection{29}).frames), Span(29, 29));
    EXPECT_THAT(files_in(), IsEmpty());
}

TEST_F(Plans, GiveAStillTheMiddleFrame) {
    EXPECT_EQ(span_of(plan({"a.png"}).frames), Span(15, 15));
    const RenderPlan both = plan({"a.mp4", "a.png"}, FrameSelection{10, 14});
    EXPECT_EQ(span_of(both.outputs.at(0).frames), Span(10, 14));
    EXPECT_EQ(span_of(both.outputs.at(1).frames), Span(12, 12));
}

TEST(Shards, CoverEachFrameOnceInRunsOfNearlyOneLength) {
    for (int64_t count = 1; count < 40; ++count) {
        int64_t next = 5;
        for (int64_t number = 1; number <= count; ++number) {
            const FrameRange run = Shard{number, count}.of({5, 34});
            EXPECT_EQ(run.first, std::exchange(next, run.last + 1));
            EXPECT_THAT(run.count(), testing::AnyOf(30 / count, 30 / count + 1));
        }
        EXPECT_EQ(next, 35);
    }
}

TEST_F(Plans, RefuseFramesThatDoNotFit) {
    EXPECT_THAT(error_for({"a.png"}, FrameSelection{30}), HasSubstr("frames 0 to 29"));
    EXPECT_THAT(error_for({"a.mp4"}, FrameSelection{-1, 5}), HasSubstr("no frame -1"));
    EXPECT_THAT(error_for({"a.mp4"}, FrameSelection{9, 5}), HasSubstr("--frames 5:9"));
    EXPECT_THAT(error_for({"a.mp4"}, FrameSelection{5}), HasSubstr("--frames 5:29"));
    EXPECT_THAT(error_for({"a.png"}, FrameSelection{0, 5}), HasSubstr("%04d.png"));
}

TEST_F(Plans, NeverReplaceAnInputUnderAnyName) {
    save("t7.png", "a texture");
    std::filesystem::create_symlink("t7.png", "link.png");
    options.inputs = {"t7.png", "scene.json"};
    for (const char* output : {"./t7.png", "link.png", "t%d.png", "new/../t7.png"}) {
        EXPECT_THAT(error_for({output}), HasSubstr("t7.png: is the scene or one of its assets")) << output;
    }
    options.stats = "scene.json";
    EXPECT_THAT(error_for({"null"}), HasSubstr("scene.json: is the scene"));
}

TEST_F(Plans, RefuseAFolderOrOneFileTwice) {
    std::filesystem::create_directory("taken.png");
    EXPECT_THAT(error_for({"taken.png"}), HasSubstr("is a folder"));
    EXPECT_THAT(error_for({"a.mp4", "./a.mp4"}), HasSubstr("two outputs"));
    EXPECT_THAT(error_for({"05.png", "##.png"}), HasSubstr("two outputs"));
}

}  // namespace
}  // namespace plume
