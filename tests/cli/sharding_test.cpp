/// Renders that are split, resumed, joined or farmed out.

#include <array>

#include "cli/program.h"

namespace plume {
namespace {

class Split : public Program {
protected:
    static std::string folder_contents(const std::string& folder) {
        std::string bytes;
        for (const std::string& name : files_in(folder)) bytes += name + contents_of(folder + "/" + name);
        return bytes;
    }
    static void save_script(const std::string& path, const std::string& script) {
        save(path, "#!/usr/bin/env bash\n" + script);
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    }
    static constexpr const char* farm = "'" PLUME_SOURCE_DIR "/scripts/plume-farm' ";
};

TEST_F(Split, ShardsResumeAndEncodeMatchASingleRunByteForByte) {
    run_ok("render s.json --fps 25 -o whole/%02d.png -o whole.mp4 -o whole.gif");
    for (const std::string shard : {"2/4", "1/4"}) run_ok("render s.json --fps 25 -o parts/%02d.png --shard " + shard);
    EXPECT_THAT(run_rejected("encode parts/%02d.png -o joined.mp4"),
                HasSubstr("parts/12.png: frames 12 to 24 are missing"));

    save("parts/03.png", contents_of("parts/03.png").substr(0, 300));
    const auto kept = std::filesystem::last_write_time("parts/04.png");
    save("s.json", "// a comment changes nothing\n" + contents_of("s.json"));
    EXPECT_THAT(run_ok("render s.json --fps 25 --resume -o parts/%02d.png").err,
                HasSubstr("14 frames of 32x16, besides 11"));
    EXPECT_TRUE(std::filesystem::last_write_time("parts/04.png") == kept);
    EXPECT_TRUE(folder_contents("parts") == folder_contents("whole"));

    run_ok("encode parts/%02d.png -o joined.mp4 -o joined.gif");
    EXPECT_TRUE(contents_of("joined.mp4") == contents_of("whole.mp4"));
    EXPECT_TRUE(contents_of("joined.gif") == contents_of("whole.gif"));
}

TEST_F(Split, AReleasedFrameIsKeptWithAWarning) {
    save("old.json", R"({"duration": 1, "output": {"size": [8, 4], "fps": 25}, "post": {"dither": false},
                         "world": {"background": [0.25, 0.5, 2]}})");
    const std::string released = contents_of(PLUME_SOURCE_DIR "/tests/media/released/0.1.0.png");
    save("3.png", released);
    EXPECT_THAT(run_ok("render old.json --frames 3:4 --resume -o %d.png").err, HasSubstr("drawn by Plume 0.1.0"));
    EXPECT_TRUE(contents_of("3.png") == released);
    EXPECT_THAT(run_ok("encode %d.png -o a.mkv").err, HasSubstr("the frames before by 0.1.0"));
}

TEST_F(Split, ResumeRedrawsDamagedFrames) {
    for (const std::string format : {".png", ".png --bits 16", ".exr"}) {
        const std::string render = "render s.json --set warmup=1 --size 64x32 --resume -o f/%d" + format;
        std::filesystem::remove_all("f");
        run_ok(render);
        const std::string whole = folder_contents("f");
        const auto damage = [&](int frame, const std::function<void(std::string&)>& change) {
            const std::string path = "f/" + std::to_string(frame) + format.substr(0, 4);
            std::string bytes = contents_of(path);
            change(bytes);
            save(path, bytes);
        };
        damage(0, [](std::string& bytes) { bytes.clear(); });
        damage(1, [](std::string& bytes) { bytes.pop_back(); });
        damage(2, [](std::string& bytes) { bytes.replace(bytes.size() - 80, 20, 20, '\0'); });
        damage(3, [](std::string& bytes) { bytes[bytes.size() - 40] ^= 4; });
        damage(4, [](std::string& bytes) { bytes.replace(0, 200, 200, '\0'); });
        damage(5, [](std::string& bytes) { bytes.erase(bytes.size() / 2, 9); });
        // In an EXR, the size of an attribute: OpenEXR overlooks it, and FFmpeg does not.
        damage(6, [&](std::string& bytes) {
            bytes[format == ".exr" ? bytes.find("box2i") + 7 : bytes.find("digest=") + 9] ^= 1;
        });
        EXPECT_THAT(run_ok(render).err, HasSubstr("besides 3")) << format;
        EXPECT_TRUE(folder_contents("f") == whole) << format;
    }
}

TEST_F(Split, ResumeRefusesOtherFramesAndWarnsOfAnotherRenderer) {
    run_ok("render s.json --frames 0 -o texture.png");
    const std::string render = "render s.json --set emitters.p.draw.texture='{\"file\": \"texture.png\"}' -o f/%d.exr ";
    run_ok(render + "--shard 1/2 --splatter cpu");
    const std::string before = folder_contents("f");
    for (const std::string change : {"--seed 2", "--size 16x16", "--transparent", "--shard 2/2 --detail 2"}) {
        EXPECT_THAT(run_rejected(render + "--resume " + change), HasSubstr("--resume: f/0.exr was")) << change;
    }
    EXPECT_TRUE(folder_contents("f") == before);
    EXPECT_THAT(run_ok(render + "--resume --splatter gl").err, HasSubstr("another renderer"));
    run_ok("render s.json --frames 9 -o texture.png");
    EXPECT_THAT(run_rejected(render + "--resume"), HasSubstr("another scene"));
    EXPECT_THAT(run_rejected("render s.json --resume -o a.mp4"), HasSubstr("plume encode"));
    EXPECT_THAT(run_ok("encode f/%d.exr -o a.mp4").err, HasSubstr("another renderer"));
}

TEST_F(Split, FramesAreNotMixedAfterTwoAssetsSwapContents) {
    run_ok("render s.json --frames 0 -o a.png");
    run_ok("render s.json --frames 9 -o b.png");
    const std::string render =
        "render s.json --set world.sky.file=a.png --set emitters.p.draw.texture.file=b.png -o f/%d.png ";
    run_ok(render + "--frames 0:1");
    EXPECT_THAT(run_ok(render + "--frames 0:2 --resume").err, testing::Not(HasSubstr("warning")));
    shell_output("mv a.png c.png && mv b.png a.png && mv c.png b.png");
    EXPECT_THAT(run_rejected(render + "--frames 0:3 --resume"), HasSubstr("f/0.png was made from other assets"));
    run_ok(render + "--frames 3");
    EXPECT_THAT(run_rejected("encode f/%d.png -o a.mkv"), HasSubstr("f/3.png: was made from another scene"));
}

TEST_F(Split, AGltfBufferIsInTheDigestAndNoOutputReplacesIt) {
    const auto save_triangle = [](float width) {
        const std::array<float, 9> corners{0, 0, 0, width, 0, 0, 0, 1, 0};
        save("m.bin", {reinterpret_cast<const char*>(corners.data()), sizeof(corners)});
    };
    save_triangle(1);
    save("m.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "images": [{"uri": "skin.png"}],
        "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126,
                       "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "m.bin", "byteLength": 36}]})");
    const std::string render = R"(render s.json --set emitters.p.shape='{"type": "mesh", "file": "m.gltf"}' )";
    EXPECT_THAT(run_rejected(render + "-o null --stats m.bin"), HasSubstr("m.bin: is the scene or one of its assets"));
    EXPECT_THAT(run_rejected(render + "-o skin.png"), HasSubstr("skin.png: is the scene or one of its assets"));
    run_ok(render + "--shard 1/2 -o f/%d.png");
    save_triangle(0.5);
    EXPECT_THAT(run_rejected(render + "--resume -o f/%d.png"), HasSubstr("other assets"));
}

TEST_F(Split, EncodeJoinsTheRequestedFramesAndRejectsMixedClips) {
    run_ok("render s.json --frames 3:6 --transparent -o f/%d.png");
    EXPECT_THAT(run_ok("encode f/%d.png --fps 29.97 -o a.mov").err, HasSubstr("only frames 3 to 6"));
    EXPECT_EQ(run_ffprobe("a.mov", "stream=r_frame_rate,nb_read_frames"),
              "r_frame_rate=30000/1001\nnb_read_frames=4\n");
    EXPECT_THAT(run_rejected("encode f/%d.png -o a.mp4"), HasSubstr("alpha"));
    EXPECT_THAT(run_rejected("encode f/%d.png --frames 2:6 -o a.mov"), HasSubstr("frame 2 is missing"));
    EXPECT_THAT(run_rejected("encode f/%04d.png -o a.mov"), HasSubstr("no such frames"));
    run_ok("render s.json --frames 5 --transparent --seed 2 -o f/%d.png");
    EXPECT_THAT(run_rejected("encode f/%d.png -o a.mov"), HasSubstr("f/5.png: was made from another scene"));
}

TEST_F(Split, TheFarmRetriesAKilledShardAndQuotesItsArguments) {
    save_script("flaky plume", R"(if [[ ${*: -1} == 2/3 ]] && mkdir killed 2>/dev/null; then
        ')" PLUME_PROGRAM R"(' "${@:1:$#-1}" 4/9; kill -KILL $$
    fi
    exec ')" PLUME_PROGRAM R"(' "$@")");
    const std::string name = R"sh( --set 'emitters.p.name=it'\''s "{}" {#} $(touch run) \')sh";
    const std::string folder = R"sh('it'\''s {}; $x')sh";
    shell_output("HOME=$PWD PLUME='./flaky plume' " + std::string(farm) + "parallel 3 " + folder +
                 "/%d.png farm.mkv s.json -q" + name);
    run_ok("render s.json -o whole.mkv" + name);
    EXPECT_TRUE(contents_of("farm.mkv") == contents_of("whole.mkv"));
    EXPECT_EQ(files_in("it's {}; $x").size(), 10);
    EXPECT_THAT(files_in(), AllOf(testing::Contains("killed"), Not(testing::Contains("run"))));
}

class SlurmFarm : public Split {
protected:
    /// Runs the script with a mock sbatch that only logs its arguments, and returns the exit status.
    static int run_farm(const std::string& args, const std::string& environment = "") {
        std::filesystem::create_directory("mock");
        save_script("mock/sbatch", "echo \"$*\" >>submitted; echo '7;cluster'");
        save("submitted", "");
        return std::stoi(shell_output(environment + " PATH=$PWD/mock:$PATH PLUME='" PLUME_PROGRAM "' " + farm + args +
                                      " 2>err; echo $?"));
    }
};

TEST_F(SlurmFarm, AsksForCpus) {
    for (const auto& [args, environment] : {std::pair("--cpus 6 slurm 2 f/%d.png a.mp4 s.json", ""),
                                            {"slurm 2 f/%d.png a.mp4 s.json --threads 6", ""},
                                            {"slurm 2 f/%d.png a.mp4 s.json", "SBATCH_CPUS_PER_TASK=6"}}) {
        EXPECT_EQ(run_farm(args, environment), 0) << contents_of("err");
        EXPECT_THAT(contents_of("submitted"), AllOf(HasSubstr("--cpus-per-task 6 --job-name plume-render --array 1-2"),
                                                    HasSubstr("'--threads' '6'"), HasSubstr("afterok:7 ")))
            << args;
    }
    EXPECT_EQ(run_farm("slurm 2 f/%d.png a.mp4 s.json"), 0);
    EXPECT_THAT(contents_of("submitted"), AllOf(HasSubstr("plume-render"), Not(HasSubstr("cpus"))));
    EXPECT_EQ(run_farm("--cpus x slurm 2 f/%d.png a.mp4 s.json"), 2);
}

TEST_F(SlurmFarm, FindsBadFormatsBeforeSubmitting) {
    for (const auto& [args, message] : {std::pair("f/%d.exr a.mp4 s.json", "PNG"),
                                        {"still.png a.mp4 s.json", "holds one frame"},
                                        {"f/%d.png a.png s.json", "must be a video"},
                                        {"f/%d.png a.avi s.json", "the extension picks the format"},
                                        {"f/%d.png a.mp4 s.json --transparent", "alpha"},
                                        {"f/%d.png a.mp4 s.json --size 33x16", "even"},
                                        {"f/%d.png a.gif s.json --fps 60", "50 fps"},
                                        {"f/%d.png a.mp4 s.json --flipbook 2x2", "flipbook"}}) {
        EXPECT_EQ(run_farm(std::string("slurm 2 ") + args), 2) << args;
        EXPECT_THAT(contents_of("err"), HasSubstr(message));
        EXPECT_EQ(contents_of("submitted"), "") << args;
    }
    EXPECT_THAT(files_in(), ElementsAre("err", "mock", "s.json", "submitted"));
}

TEST_F(Split, ADryRunWritesNothingAndNeedsNoGl) {
    const ProcessResult result = run_plume("render s.json -o f/%d.png -o a.mp4 --stats t.json --dry-run",
                                           "__EGL_VENDOR_LIBRARY_FILENAMES=none.json");
    EXPECT_EQ(result.err, "Would render 10 frames of 32x16\n");
    run_ok("render s.json --flipbook 2x2 --dry-run");
    EXPECT_THAT(files_in(), ElementsAre("s.json"));
}

TEST_F(Split, TheFarmEncodesNothingIfAShardKeepsFailing) {
    EXPECT_NE(shell_output("HOME=$PWD PLUME='" PLUME_PROGRAM "' " + std::string(farm) +
                           "parallel 2 s.json/%d.png a.mp4 s.json 2>err; echo $?"),
              "0\n");
    EXPECT_THAT(contents_of("err"), AllOf(HasSubstr("cannot write"), Not(HasSubstr("no such frames"))));
}

}  // namespace
}  // namespace plume
