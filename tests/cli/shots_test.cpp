/// The commands' part in making an effect for someone's shot.

#include "cli/program.h"
#include "support/gltf_builder.h"

namespace plume {
namespace {

using Shots = Program;

TEST_F(Shots, CheckListsAModel) {
    save_turning_arm("arm.gltf");
    EXPECT_THAT(
        run_ok("check arm.gltf").out,
        AllOf(HasSubstr("3 nodes, 2 triangles"), HasSubstr("[0.4, 0.4, 0] m"), HasSubstr("\n    \"Tip\": 2 triangles"),
              HasSubstr("Cameras: \"Camera\""), HasSubstr("\"Turn\": from 0 to 2 s")));
    save("shot.fbx", "Kaydara");
    EXPECT_THAT(run_rejected("check shot.fbx"), HasSubstr("glTF"));
}

TEST_F(Shots, AReversedClipIsTheClipBackwardsAndItsShardsAgree) {
    save("s.json",
         R"({"duration": 2, "output": {"size": [32, 32], "fps": 8}, "steps_per_second": 20, "post": {"dither": false},
        "camera": {"position": [0, 0, 3], "target": [0, 0, 0]}, "colliders": [{"type": "plane", "center": [0, -0.7, 0]}],
        "forces": [{"type": "gravity"}, {"type": "air", "size": [1, 1.5, 1], "cell": 0.08, "volume": {}, "sources": [{"radius": 0.15, "fuel": 1}]}],
        "emitters": [{"rate": 100, "size": 0.1, "drag": 3, "velocity": {"spread": 90}}]})");
    const std::string reversed = R"( --set 'retime={"keys": [[0, 1.875], [1.875, 0]]}')";
    run_ok("render s.json -o forward/%d.png");
    run_ok("render s.json -o back/%d.png" + reversed);
    run_ok("render s.json -o shard/%d.png --shard 2/3" + reversed);
    for (const int frame : {0, 3, 7, 8, 15}) {
        EXPECT_TRUE(decode_with_ffmpeg("back/" + std::to_string(frame) + ".png", "rgb24") ==
                    decode_with_ffmpeg("forward/" + std::to_string(15 - frame) + ".png", "rgb24"))
            << frame;
    }
    for (const std::string& name : files_in("shard"))
        EXPECT_TRUE(contents_of("shard/" + name) == contents_of("back/" + name)) << name;
    EXPECT_EQ(simulate_to_csv("--frames 3" + reversed), simulate_to_csv("--time 1.5" + reversed));
}

TEST_F(Shots, AStartNumberShiftsNamesButNotFrames) {
    run_ok("render s.json --start-number 1001 --frames 2:4 -o f/%04d.png -o direct.mkv");
    EXPECT_THAT(files_in("f"), ElementsAre("1003.png", "1004.png", "1005.png"));
    EXPECT_THAT(run_ok("render s.json --start-number 1001 --frames 2:5 --resume -o f/%04d.png").err,
                HasSubstr("besides 3"));
    EXPECT_THAT(run_rejected("render s.json --start-number 1002 --resume -o f/%04d.png"), HasSubstr("f/100"));
    run_ok("encode f/%04d.png --frames 2:4 -o joined.mkv");
    EXPECT_TRUE(decode_with_ffmpeg("joined.mkv", "rgb24") == decode_with_ffmpeg("direct.mkv", "rgb24"));
    run_ok("simulate s.json --start-number 1001 --frames 0:1 -o c/%d.ply");
    EXPECT_THAT(files_in("c"), ElementsAre("1001.ply", "1002.ply"));
}

TEST_F(Shots, EncodeToneMapsExrFramesAsTheRenderDid) {
    run_ok(
        "render s.json --set post.tonemap=filmic --set post.exposure=2 --set post.dither=true --transparent "
        "--passes depth,matte -o f/%d.exr -o direct.mkv");
    EXPECT_THAT(contents_of("f/0.exr"), HasSubstr("matte_p.A"));
    run_ok("encode f/%d.exr -o joined.mkv");
    const std::vector<uint8_t> joined = decode_with_ffmpeg("joined.mkv", "rgba");
    const std::vector<uint8_t> direct = decode_with_ffmpeg("direct.mkv", "rgba");
    ASSERT_EQ(joined.size(), direct.size());
    // Straight colour is coarse where alpha is low, so they are compared over black.
    for (size_t index = 0; index < joined.size(); index += 4)
        ASSERT_NEAR(joined[index] * joined[index + 3] / 255.0, direct[index] * direct[index + 3] / 255.0, 2);
}

TEST_F(Shots, PassesNeedAnOutputThatCanHoldThem) {
    EXPECT_THAT(run_rejected("render s.json --passes depth -o a.png"), HasSubstr("EXR"));
    EXPECT_THAT(run_rejected("render s.json --passes six-way -o a.exr"), HasSubstr("--flipbook"));
    EXPECT_THAT(run_rejected("render s.json --passes heat --flipbook 2x2 -o a.png"), HasSubstr("EXR frames"));
}

TEST_F(Shots, ModelsAndPlatesAreAssets) {
    save_turning_arm("arm.gltf");
    run_ok("render s.json -o plate/%02d.png");
    const std::string shot =
        R"(render s.json --set 'models=[{"name": "m", "file": "arm.gltf"}]' --set world.plate.file=plate/%02d.png )";
    EXPECT_THAT(run_rejected(shot + "-o plate/%02d.png"), HasSubstr("plate/"));
    run_ok(shot + "--frames 0 -o f/%d.png");
    save("arm.bin", contents_of("arm.bin").replace(0, 1, "\1"));
    EXPECT_THAT(run_rejected(shot + "--resume -o f/%d.png"), HasSubstr("f/0.png"));
}

}  // namespace
}  // namespace plume
