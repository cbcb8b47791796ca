/// Feature against feature: volumes, models and effects in each way of rendering. Each works, or is refused with the
/// reason.

#include <set>

#include "cli/program.h"
#include "support/gltf_builder.h"

namespace plume {
namespace {

struct CombinedFeature {
    std::string name;
    std::string members;
};

void PrintTo(const CombinedFeature& feature, std::ostream* out) {
    *out << feature.name;
}

const std::string burning_gas = R"("forces": [{"type": "air", "size": [1, 1.5, 1], "cell": 0.125,
    "volume": {"subdivide": 1, "dissipation": 8}, "sources": [{"radius": 0.25, "fuel": 1, "smoke": 5}]}])";

/// The arm's two seconds fill the clip.
const std::string turning_model =
    R"("models": [{"name": "m", "file": "arm.gltf", "scale": 0.4, "speed": 4, "repeat": true}],
    "world": {"props": [{"type": "model", "node": "m/Tip"}]},
    "emitters": [{"rate": 100, "life": 0.2, "size": 0.2, "shape": {"type": "model", "node": "m/Tip"}}])";

const std::string played_backwards = R"( --set 'retime={"keys": [[0, 0.375], [0.375, 0]]}')";

class Combinations : public Program, public testing::WithParamInterface<CombinedFeature> {
protected:
    void SetUp() override {
        Program::SetUp();
        save_turning_arm("arm.gltf");
        save_clip("gas.json", burning_gas);
        save_clip("model.json", turning_model);
        save_clip("s.json", GetParam().members);
        if (GetParam().name == "VdbSequence") run_ok("simulate gas.json --frames 0:3 -o v/%d.vdb");
    }

    /// Four frames.
    static void save_clip(const std::string& path, const std::string& members) {
        save(path, R"({"duration": 0.5, "steps_per_second": 16, "output": {"size": [24, 24], "fps": 8},
            "post": {"dither": false}, "camera": {"position": [0, 0, 4], "target": [0, 0, 0]}, )" +
                       members + "}");
    }

    static std::vector<uint8_t> pixels_of(const std::string& path) { return decode_with_ffmpeg(path, "rgba"); }

    /// Whether one channel of RGBA has more than one level.
    static bool varies(const std::vector<uint8_t>& pixels, size_t channel) {
        std::set<uint8_t> levels;
        for (size_t index = channel; index < pixels.size(); index += 4) levels.insert(pixels[index]);
        return levels.size() > 1;
    }
};

TEST_P(Combinations, AreDrawnAndAShardHasTheSameFrames) {
    for (const std::string& options : {std::string(" --loop"), std::string(" --loop --transparent --detail 0.5"),
                                       played_backwards + " --transparent --detail 2"}) {
        SCOPED_TRACE(options);
        run_ok("render s.json -o whole/%d.png" + options);
        run_ok("render s.json -o shard/%d.png --shard 2/2" + options);
        ASSERT_EQ(files_in("shard").size(), 2);
        for (const std::string& name : files_in("shard"))
            EXPECT_TRUE(contents_of("shard/" + name) == contents_of("whole/" + name)) << name;
        const std::vector<uint8_t> pixels = pixels_of("whole/1.png");
        EXPECT_TRUE(varies(pixels, 0));
        EXPECT_EQ(varies(pixels, 3), options.find("--transparent") != std::string::npos);
        for (const char* folder : {"whole", "shard"}) std::filesystem::remove_all(folder);
    }
}

TEST_P(Combinations, PlayBackwardsFrameForFrame) {
    run_ok("render s.json -o forward/%d.png");
    run_ok("render s.json -o back/%d.png" + played_backwards);
    const std::vector<uint8_t> last = pixels_of("forward/3.png");
    EXPECT_TRUE(pixels_of("back/0.png") == last);
    EXPECT_FALSE(pixels_of("back/2.png") == last);
}

TEST_P(Combinations, FillAFlipbook) {
    for (const std::string& options :
         {std::string(" --loop --passes motion,six-way,depth"), played_backwards + " --detail 0.5"}) {
        run_ok("render s.json --flipbook 2x2 --transparent -o sheet.png" + options);
        const std::vector<uint8_t> pixels = pixels_of("sheet.png");
        EXPECT_EQ(pixels.size(), 4 * 48 * 48) << options;
        EXPECT_TRUE(varies(pixels, 3)) << options;
    }
}

TEST_P(Combinations, ThatCannotWorkAreRefusedWithTheReason) {
    std::vector<std::array<std::string, 2>> refusals{{"--loop" + played_backwards, "needs time to run evenly"},
                                                     {"--flipbook 2x2 --shard 1/2", "one image of the whole duration"}};
    if (GetParam().name == "Model" || GetParam().name == "Effects")
        refusals.push_back({"--loop --duration 0.375", "poses at 0 and 0.375 s differ"});
    for (const auto& [options, reason] : refusals)
        EXPECT_THAT(run_rejected("render s.json -o refused.png " + options), HasSubstr(reason));
}

INSTANTIATE_TEST_SUITE_P(
    Features, Combinations,
    testing::Values(CombinedFeature{"Gas", burning_gas},
                    CombinedFeature{"VdbSequence",
                                    R"("world": {"props": [{"type": "volume", "file": "v/%d.vdb", "repeat": true}]})"},
                    CombinedFeature{"Model", turning_model},
                    CombinedFeature{"Effects", R"("effects": [{"use": "model.json", "rotation": [0, 0, 30]},
                        {"name": "fire", "use": "gas.json", "count": 2, "scale": 0.5, "position": ["=index - 0.5", 0, 0]}])"}));

}  // namespace
}  // namespace plume
