#include "cli/program.h"

namespace plume {
namespace {

TEST_F(Program, EveryCommandHasHelpWithAnExample) {
    const std::string overview = run_ok("--help").out;
    for (const std::string name : {"render", "preview", "simulate", "encode", "compare", "check", "list", "new",
                                   "schema", "doctor", "manual", "completion"}) {
        EXPECT_THAT(overview, HasSubstr("\n  " + name + " "));
        EXPECT_THAT(run_ok(name + " --help").out, testing::ContainsRegex("\nExamples?:\n.*plume " + name));
    }
    EXPECT_EQ(run_ok("--version").out, "plume " PLUME_VERSION "\n");
}

TEST_F(Program, BadUsageExitsWith2NamesTheCauseAndWritesNothing) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "Usage"},
        {"rendr s.json", "did you mean \"render\"?"},
        {"render", "SCENE is required"},
        {"render -- ", "SCENE is required"},
        {"render gone.json", "gone.json: there is no such file"},
        {"render s.json out.mp4", "\"out.mp4\" is one word too many; to write to it, put -o before it"},
        {"render --sise 8x8 s.json", "did you mean --size?"},
        {"render s.json --size", "--size"},
        {"render s.json --size 64", "--size is \"64\"; it must be WxH"},
        {"render s.json --size 0x64", "s.json: --size 0x64: output.size[0]: is 0"},
        {"render s.json --fps 0", "--fps 0: output.fps"},
        {"render s.json --duration nan", "--duration nan: duration"},
        {"render s.json --seed 1.5", "--seed 1.5: seed"},
        {"render s.json --seed 1 --seed 2", "--seed"},
        {"render s.json --detail -1", "--detail -1: output.detail"},
        {"render s.json --frames 5:2", "--frames is \"5:2\""},
        {"render s.json --threads 0", "--threads is \"0\""},
        {"render s.json --splatter gpu", "auto, gl, cpu or gl33"},
        {"render s.json --set emitters.p.rat=1 -o f/%02d.png --stats stats.json", "did you mean \"rate\"?"},
        {"simulate s.json -o p.csv", "--time is required"},
        {"simulate s.json --time 1,5 -o p.csv", "--time is \"1,5\""},
        {"simulate s.json --time inf -o p.csv", "--time is \"inf\""},
        {"new nothing-like-it", "plume list"}};
    for (const auto& [args, cause] : cases) {
        const ProcessResult result = run_plume(args);
        EXPECT_EQ(result.status, 2) << args;
        EXPECT_THAT(result.err, HasSubstr(cause)) << args;
        EXPECT_EQ(result.out, "") << args;
    }
    EXPECT_THAT(files_in(), ElementsAre("s.json"));
}

TEST_F(Program, CheckGoesThroughEverySceneAndOnlyErrorsFailIt) {
    save("bad.json", R"({"sed": 1})");
    save("idle.json", R"({"emitters": [{}]})");
    const ProcessResult result = run_plume("check bad.json idle.json s.json");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err,
                AllOf(StartsWith("bad.json:1:2: sed: "), HasSubstr("s.json: valid; about 100 particles at once")));
    EXPECT_THAT(run_ok("check idle.json").err, StartsWith("idle.json:1:15: warning: emitters[0]: never fires"));
}

TEST_F(Program, CheckValidatesOutputsAndWritesNothing) {
    EXPECT_THAT(run_ok("check s.json").err, HasSubstr("MB for an MP4"));
    EXPECT_THAT(run_ok("check s.json -o f/%d.exr -o {name}.mov").err, testing::EndsWith("MB to render\n"));
    EXPECT_THAT(run_rejected("check s.json --transparent -o a.mp4"), HasSubstr("cannot hold the alpha"));
    EXPECT_THAT(files_in(), ElementsAre("s.json"));
}

TEST_F(Program, FlagsOverrideTheScene) {
    const std::string plain = simulate_to_csv("--time 2");
    EXPECT_EQ(count_rows(plain), 200);
    EXPECT_EQ(count_rows(simulate_to_csv("--time 2 --detail .5")), 100);
    EXPECT_EQ(count_rows(simulate_to_csv("--set emitters.p.rate=10 --time=2 --set warmup=1")), 30);
    EXPECT_EQ(count_rows(simulate_to_csv("--time -0.5 --set warmup=1")), 50);
    EXPECT_EQ(simulate_to_csv("--time 2 --threads 3"), plain);
    EXPECT_NE(simulate_to_csv("--time 2 --seed 5"), plain);
    EXPECT_EQ(simulate_to_csv("--time 2 --seed 5 --set seed=6"), simulate_to_csv("--time 2 --set seed=5"));
}

TEST_F(Program, StatsCountOnlyTheThreadsThatCanRun) {
    EXPECT_EQ(run_plume("simulate s.json --time 0 --quiet --threads 1024 --stats stats.json",
                        "taskset -c $(taskset -pc $$ | grep -oE '[0-9]+$')")
                  .status,
              0);
    EXPECT_THAT(contents_of("stats.json"), HasSubstr("\"threads\": 1,"));
}

TEST_F(Program, QuietPrintsNothingAndStatsRecordTheSettings) {
    const ProcessResult result =
        run_plume("simulate s.json --time 1 --quiet --threads 1 --stats stats.json --set emitters.p.alpha=0",
                  "PLUME_SIMD=scalar");
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.out + result.err, "");
    EXPECT_THAT(contents_of("stats.json"), AllOf(HasSubstr(R"("simd": "scalar")"), HasSubstr(R"("threads": 1)")));
    EXPECT_EQ(run_plume("simulate s.json --time 1", "PLUME_SIMD=mmx").status, 2);
}

TEST_F(Program, RenderNamesItsVideoAfterTheScene) {
    run_ok("render s.json --size 48x32 --fps 25 --duration 0.2");
    EXPECT_EQ(run_ffprobe("s.mp4", "stream=width,height,r_frame_rate,nb_read_frames"),
              "width=48\nheight=32\nr_frame_rate=25/1\nnb_read_frames=5\n");
}

TEST_F(Program, RenderWritesEachOutputOfTheChosenFrames) {
    run_ok("render -o 'a/##.png' -o b/%03d.png s.json --frames 3:4 --splatter gl --set world.background=#336699");
    EXPECT_THAT(files_in("a"), ElementsAre("03.png", "04.png"));
    EXPECT_THAT(files_in("b"), ElementsAre("003.png", "004.png"));
    const std::vector<uint8_t> pixels = decode_with_ffmpeg("a/03.png", "rgb24");
    ASSERT_EQ(pixels.size(), 32 * 16 * 3);
    EXPECT_THAT(std::vector(pixels.begin(), pixels.begin() + 3), ElementsAre(0x33, 0x66, 0x99));
}

TEST_F(Program, AListedSceneCanBeCopiedButOverwritesNothing) {
    const std::string list = run_ok("list").out;
    const std::string name = list.substr(0, list.find(' '));
    run_ok("new " + name + " -o mine/copy.json");
    EXPECT_EQ(contents_of("mine/copy.json"), "{\n  \"$schema\": \"plume.schema.json\"," +
                                                 contents_of(PLUME_SOURCE_DIR "/scenes/" + name + ".json").substr(1));
    EXPECT_TRUE(contents_of("mine/plume.schema.json") == run_ok("schema").out);
    EXPECT_THAT(run_ok("check mine/copy.json " + name).err, Not(HasSubstr("warning")));

    const std::string before = contents_of("s.json");
    EXPECT_EQ(run_plume("new " + name + " -o s.json").status, 2);
    EXPECT_EQ(contents_of("s.json"), before);
}

TEST_F(Program, AResultThatCannotBeWrittenExitsWith1) {
    EXPECT_THAT(run_ok("schema").out, HasSubstr("json-schema.org"));
    const ProcessResult result = run_plume("schema >/dev/full");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("standard output"));
}

TEST_F(Program, AClosedPipeExitsWith1) {
    // The schema is larger than a pipe holds, so the write cannot be over before `head` has gone.
    shell_output("{ '" PLUME_PROGRAM "' schema 2>err; echo $? >status; } | head -c 1");
    EXPECT_EQ(contents_of("status"), "1\n");
    EXPECT_THAT(contents_of("err"), HasSubstr("Broken pipe"));
}

TEST_F(Program, ADecimalCommaLocaleChangesNothing) {
    const std::string german = "LOCPATH=$PWD LC_ALL=de_DE.UTF-8";
    shell_output("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    ASSERT_EQ(shell_output(german + " /usr/bin/printf %.1f 1"), "1,0");
    save("floor.obj", "v -9.5 -0.5 -9.5\nv 9.5 -0.5 -9.5\nv 0 -0.5 9.5\nf 1 2 3\n");
    const std::string args = R"(--time 0.75 --detail 1.5 --set 'forces=[{"type": "gravity", "strength": 0.5}]')"
                             R"( --set 'colliders=[{"type": "mesh", "file": "floor.obj"}]')";
    EXPECT_EQ(run_plume("simulate s.json -o german.csv " + args, german).status, 0);
    EXPECT_TRUE(contents_of("german.csv") == simulate_to_csv(args));

    const std::string render = "render s.json --fps 29.97 --duration 0.2 --set output.quality=62.5 -o ";
    run_ok(render + "plain.mp4");
    EXPECT_EQ(run_plume(render + "german.mp4", german).status, 0);
    EXPECT_TRUE(contents_of("german.mp4") == contents_of("plain.mp4"));
}

TEST_F(Program, DoctorFailsOnlyWhenSomethingIsMissing) {
    EXPECT_THAT(run_ok("doctor").out, HasSubstr("OpenGL"));
    EXPECT_EQ(run_plume("doctor", "__EGL_VENDOR_LIBRARY_FILENAMES=none.json").status, 1);
}

}  // namespace
}  // namespace plume
