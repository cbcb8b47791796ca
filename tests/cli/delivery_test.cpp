/// Flipbooks, point caches, batches and comparisons.

#include <span>

#include "cli/program.h"

namespace plume {
namespace {

using Delivery = Program;

TEST_F(Delivery, FlipbookCellsAreTheFramesRowByRow) {
    run_ok("render s.json --duration 1.2 --set post.dither=true --flipbook 3x2");
    run_ok("render s.json --duration 1.2 --set post.dither=true -o f/%d.png");
    const std::vector<uint8_t> sheet = decode_with_ffmpeg("s.png", "gray");
    const std::vector<uint8_t> frames = decode_with_ffmpeg("f/%d.png", "gray");
    ASSERT_EQ(sheet.size(), 96 * 32);
    for (size_t offset = 0; offset < sheet.size(); ++offset) {
        const size_t x = offset % 96;
        const size_t y = offset / 96;
        const size_t cell = y / 16 * 3 + x / 32;
        ASSERT_EQ(sheet[offset], frames.at((2 * cell * 16 + y % 16) * 32 + x % 32)) << x << " " << y;
    }
}

TEST_F(Delivery, FlipbookHasASidecarAndAlphaBleed) {
    run_ok(
        R"(render s.json --transparent --flipbook 4x2 --passes six-way,depth --set emitters.p.color=#ff0000 -o 'out/é"1.png')");
    EXPECT_THAT(files_in("out"),
                ElementsAre("é\"1.depth.png", "é\"1.png", "é\"1.png.json", "é\"1.six-way-a.png", "é\"1.six-way-b.png"));
    EXPECT_EQ(shell_output(R"sh(cat out/*.json | python3 -X utf8 -c 'import json, sys; s = json.load(sys.stdin)
print(*(s[key] for key in "image columns rows cell fps loop alpha".split()), *s["passes"]["depth"].values())')sh"),
              "é\"1.png 4 2 [32, 16] 8 False straight é\"1.depth.png 8\n");
    const std::vector<uint8_t> sheet = decode_with_ffmpeg("out/é\"1.png", "rgba");
    ASSERT_EQ(sheet.size(), 4 * 128 * 32);
    EXPECT_THAT(std::span(sheet).last(4), ElementsAre(testing::Gt(200), 0, 0, 0));

    const std::vector<uint8_t> lit = decode_with_ffmpeg("out/é\"1.six-way-a.png", "rgba");
    for (size_t offset = 3; offset < sheet.size(); offset += 4) ASSERT_NEAR(lit.at(offset), sheet[offset], 2) << offset;
}

TEST_F(Delivery, TheSidecarIsValidJsonEvenIfTheNameIsNotUtf8) {
    run_ok("render s.json --flipbook 1x1 -o caf\xe9.png");
    EXPECT_THAT(contents_of("caf\xe9.png.json"), HasSubstr("\"image\": \"caf\ufffd.png\""));
}

TEST_F(Delivery, AFlipbookWarnsOnlyOfEdgesThatTheEffectTouches) {
    for (const std::string look : {"--transparent", "--set world.background=#808080"}) {
        const std::string render = "render s.json --flipbook 2x2 --set emitters.p.size=0.5 " + look;
        EXPECT_THAT(run_ok(render).err, Not(HasSubstr("warning")));
        EXPECT_THAT(run_ok(render + " --set 'emitters.p.position=[4, 0, 0]'").err,
                    HasSubstr("touches the right edge of 3 of 4 cells"));
    }
}

TEST_F(Delivery, FlipbookRejectsIncompatibleOptions) {
    EXPECT_THAT(run_rejected("render s.json --flipbook 2x2 -o a.mp4"), HasSubstr("one image"));
    EXPECT_THAT(run_rejected("render s.json --flipbook 2x2 --shard 1/2"), HasSubstr("takes no --frames"));
    EXPECT_THAT(run_rejected("render s.json --flipbook 16x2 --size 1280x720"), HasSubstr("20480x1440"));
    save("a.png.json", contents_of("s.json"));
    EXPECT_THAT(run_rejected("render a.png.json --flipbook 2x2 -o a.png"), HasSubstr("a.png.json: is the scene"));
    EXPECT_THAT(files_in(), ElementsAre("a.png.json", "s.json"));
}

TEST_F(Delivery, SimulateWritesACacheForEachFrame) {
    run_ok("simulate s.json -o c/%02d.csv");
    EXPECT_EQ(files_in("c").size(), 10);
    EXPECT_EQ(contents_of("c/07.csv"), simulate_to_csv("--time 0.7"));
    EXPECT_EQ(contents_of("c/07.csv"), simulate_to_csv("--frames 7"));
    run_ok("simulate s.json --fps 4 --frames 2:3 -o 'p/#.ply'");
    run_ok("simulate s.json --time 0.19 -o 'p/#.ply'");
    EXPECT_THAT(files_in("p"), ElementsAre("0.ply", "1.ply", "2.ply", "3.ply"));
    EXPECT_THAT(contents_of("p/3.ply"), HasSubstr("element vertex 75\n"));
}

TEST_F(Delivery, BatchContinuesPastABadSceneAndPrintsASummary) {
    save("bad.json", R"({"sed": 1})");
    save("50%d #.json", contents_of("s.json"));
    EXPECT_THAT(run_rejected("render *.json -o out/{name}.png --stats out/{name}.json"),
                AllOf(HasSubstr("bad.json:1:2"), testing::EndsWith("Rendered 2 of 3 scenes; bad.json failed\n")));
    EXPECT_THAT(files_in("out"), ElementsAre("50%d #.json", "50%d #.png", "s.json", "s.png"));

    EXPECT_THAT(run_rejected("render *.json -o all.mp4"), HasSubstr("{name}"));
    EXPECT_THAT(run_rejected("render s.json out/s.json"), HasSubstr("have one name"));
    save("t.json", R"({"emitters": [{"draw": {"texture": {"file": "out/s.png"}}}], "output": {"size": [8, 8]}})");
    EXPECT_THAT(run_rejected("render s.json t.json -o out/{name}.png"),
                HasSubstr("out/s.png: is the scene or one of its assets"));
}

TEST_F(Delivery, CompareCountsThePixelsBeyondItsToleranceAndShowsThem) {
    const std::string empty = "render s.json --frames 0:1 --set emitters.p.rate=0 ";
    run_ok(empty + "--set world.background=#404040 -o a/%d.png");
    run_ok(empty + "--set world.background=#404043 -o b/%d.png");
    run_ok("compare a b --tolerance 3");
    run_ok("compare a/0.png b/0.png --outliers 100");
    EXPECT_THAT(files_in(), ElementsAre("a", "b", "s.json"));

    const ProcessResult result = run_plume("compare a/%d.png b/%d.png");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, AllOf(HasSubstr("a/1.png: differs in 512 pixels (100%), by up to 3.0"),
                                  HasSubstr("2 of 2 frames failed")));
    EXPECT_THAT(std::span<const uint8_t>(decode_with_ffmpeg("difference.png", "rgb24")).first(3),
                ElementsAre(255, 12, 0));

    std::filesystem::remove("a/1.png");
    EXPECT_THAT(run_plume("compare a b --tolerance 3").err, HasSubstr("a/1.png: is missing"));
    EXPECT_THAT(run_rejected("compare a b -o b/0.png"), HasSubstr("would replace it"));
    EXPECT_THAT(run_rejected("compare a gone"), HasSubstr("gone"));
    EXPECT_THAT(run_rejected("compare s.json a/0.png"), HasSubstr("neither a PNG nor an EXR"));
}

}  // namespace
}  // namespace plume
