#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>

#include "core/errors.h"
#include "job/doctor/machine_report.h"
#include "job/render/render_job.h"
#include "job/simulate/simulate_job.h"
#include "job/simulation_driver.h"
#include "scene/load.h"
#include "support/files.h"

namespace plume {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// At one pixel a metre, a square of two pixels that moves two pixels a frame from the left edge.
Scene moving_square() {
    return load_scene({"square.json", R"({
        "duration": 1, "output": {"size": [32, 16], "fps": 10}, "post": {"dither": false},
        "camera": {"position": [0, 0, 50], "target": [0, 0, 0], "ortho_height": 16},
        "emitters": [{"name": "square", "bursts": [{"time": 0, "count": 1}], "life": 1000, "size": 2,
                      "position": [-15, 0, 0], "velocity": [20, 0, 0],
                      "draw": {"type": "sprite", "texture": "square"}}]})"})
        .scene;
}

Scene fountain() {
    return load_scene({"fountain.json", R"({
        "warmup": 1.51, "forces": [{"type": "gravity", "acceleration": [0, -10, 0]}],
        "emitters": [{"name": "drops", "rate": 1000, "life": 2, "drag": 1,
                      "velocity": {"direction": [0, 1, 0], "spread": 30, "speed": 5}}]})"})
        .scene;
}

/// Records what a job reports, and cancels it once `cancels` says so.
struct RecordingSink final : ProgressSink {
    std::function<bool()> cancels = [] { return false; };
    std::atomic<bool> is_cancelled = false;
    std::string log;

    JobContext context() { return {this, CancelToken(is_cancelled)}; }
    void on_progress(const ProgressUpdate& update) override {
        if (update.done == update.total) log += fmt::format("{} {} {}\n", update.stage, update.total, update.unit);
        if (cancels()) is_cancelled = true;
    }
    void on_stage_end() override {}
    void on_message(MessageKind /*kind*/, std::string_view text) override { log += text; }
};

class Jobs : public InEmptyFolder {
protected:
    /// A Python expression of `s`, the contents of stats.json.
    static std::string from_stats(const char* expression) {
        return shell_output(
            fmt::format(R"sh(python3 -c 'import json; s = json.load(open("stats.json")); print({})')sh", expression));
    }

    RecordingSink sink;
    const JobOptions with_stats{.stats = "stats.json"};
};

TEST_F(Jobs, PutEachFrameInItsPlaceInEveryOutput) {
    run(RenderJob{{}, {"f/%d.png", "a.mp4", "still.png"}, FrameSelection{3, 7}}, moving_square());
    EXPECT_THAT(files_in("f"), ElementsAre("3.png", "4.png", "5.png", "6.png", "7.png"));
    EXPECT_TRUE(contents_of("still.png") == contents_of("f/5.png"));

    for (const std::vector<uint8_t>& frames :
         {decode_with_ffmpeg("a.mp4", "gray"), decode_with_ffmpeg("f/%d.png", "gray")}) {
        ASSERT_EQ(frames.size(), 5U * 32 * 16);
        for (int i = 0; i < 5; ++i) {
            for (int x = 0; x < 32; ++x)
                EXPECT_EQ(frames[(i * 16 + 8) * 32 + x] > 128, x / 2 == 3 + i) << i << " " << x;
        }
    }
}

TEST_F(Jobs, ReportARenderAsJsonAndInALastLine) {
    run(RenderJob{{.stats = "stats.json"}, {"null"}, {}, RasterizerKind::cpu}, moving_square(), sink.context());
    EXPECT_THAT(sink.log, AllOf(StartsWith("rendering 10 frames\nWrote nothing: 10 frames of 32x16"),
                                HasSubstr(from_stats(R"(s["renderer"], end="")"))));
    EXPECT_THAT(files_in(), ElementsAre("stats.json"));
    EXPECT_EQ(from_stats(R"(s["frames"], s["particles"], s["splatter"], *s["seconds"])"),
              "10 1 cpu simulate world splats splatter passes encode total\n");
}

TEST_F(Jobs, ReachTheSameParticlesWhetherOrNotTheyDraw) {
    Scene scene = fountain();
    scene.output.size = {16, 16};
    run(RenderJob{with_stats, {"null"}, FrameSelection{0, 15}}, scene);
    const char* state = R"(s["particles"], s["particle_steps"], s["state_hash"])";
    const std::string rendered = from_stats(state);
    run(SimulateJob{with_stats, 0.5}, scene);
    EXPECT_THAT(from_stats(state), AllOf(rendered, StartsWith("2000 ")));
}

TEST_F(Jobs, WriteARowForEachParticleInOrder) {
    Scene scene = moving_square();
    scene.emitters[0].emitter.bursts[0].count = 1200;
    scene.emitters[0].emitter.velocity = VectorValue();
    scene.emitters.push_back(scene.emitters[0]);
    scene.emitters[1].emitter.name = "second";
    scene.emitters[1].look.alpha = 0.25;
    scene.emitters[1].look.temperature = 1800;
    scene.emitters[1].look.draw = Sprite{.material = {.lit = true}};
    run(SimulateJob{{}, 0, "new/p.csv"}, scene);

    std::string want = "emitter,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,alpha,temperature\n";
    for (int id = 0; id < 1200; ++id) want += fmt::format("square,{},-15,0,0,0,0,0,0,1000,2,1,1,1,1,0\n", id);
    for (int id = 0; id < 1200; ++id) want += fmt::format("second,{},-15,0,0,0,0,0,0,1000,2,1,1,1,0.25,1800\n", id);
    EXPECT_TRUE(contents_of("new/p.csv") == want) << contents_of("new/p.csv").substr(0, 200);
}

TEST_F(Jobs, WriteNothingWhenTheRequestIsWrong) {
    for (const double time : {-2.0, 1e7, std::nan("")}) {
        EXPECT_THAT(thrown_message<InputError>([&] {
                        run(SimulateJob{with_stats, time, "new/p.csv"}, fountain());
                    }),
                    HasSubstr("from -1.51 to 1000000"));
    }
    EXPECT_THROW(run(RenderJob{with_stats, {"new/%d.png", "a.avi"}}, moving_square()), InputError);
    EXPECT_THAT(files_in(), IsEmpty());
}

TEST_F(Jobs, KeepAPlayablePartAndTheOldFileWhenCancelled) {
    save("a.mp4", "old");
    Scene scene = moving_square();
    scene.duration = 1e5;
    sink.cancels = [] { return std::filesystem::exists("f/3.png"); };
    EXPECT_THROW(run(RenderJob{with_stats, {"a.mp4", "f/%d.png"}}, scene, sink.context()), Cancelled);
    EXPECT_THAT(files_in(), ElementsAre("a.mp4", "a.partial.mp4", "f"));
    EXPECT_EQ(contents_of("a.mp4"), "old");
    EXPECT_THAT(run_ffprobe("a.partial.mp4", "stream=nb_read_frames"), testing::ContainsRegex("=[1-9]"));
}

TEST_F(Jobs, StopInTheMiddleOfALongSeek) {
    sink.cancels = [] { return true; };
    EXPECT_THROW(run(SimulateJob{{}, 1e6, "p.ply"}, fountain(), sink.context()), Cancelled);
    EXPECT_THAT(files_in(), IsEmpty());
}

TEST(SimulationDriver, ReachesInChunksWhatOneAdvanceReaches) {
    const plume::SimulationSetup setup = to_simulation_setup(fountain());
    SimulationDriver driver(setup);
    for (const double time : {-1.51, 0.0, 0.001, 12.345}) {
        driver.advance_to(time);
        Simulation direct(setup);
        direct.advance_to(time);
        EXPECT_EQ(driver.simulation().summary().state_hash, direct.summary().state_hash) << time;
    }
}

TEST(MachineReport, NamesEachPart) {
    const MachineReport report = probe_machine();
    EXPECT_TRUE(report.complete) << report.text;
    EXPECT_THAT(report.text, AllOf(HasSubstr("OpenGL"), HasSubstr("scalar"), HasSubstr("H.264"), HasSubstr("AV1"),
                                   HasSubstr("GIF")));
}

}  // namespace
}  // namespace plume
