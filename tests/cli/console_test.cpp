#include "cli/console.h"

#include "cli/program.h"

namespace plume {
namespace {

TEST(ProgressLine, ShowsTheRateAndTheTimeLeft) {
    EXPECT_EQ(cli::progress_line({"rendering", 60, 240, "frames", 30}, 79),
              "Rendering [######------------------] 60/240 frames, 2.0/s, 1 min 30 s left");
    EXPECT_EQ(cli::progress_line({"rendering", 200, 240, "frames", 1}, 40),
              "Rendering: 200/240 frames, 200/s, 0.2 s left");
    EXPECT_EQ(duration_text(59.97), "1 min 00 s");
    EXPECT_EQ(duration_text(7620), "2 h 07 min");
}

class JsonProgress : public Program {
protected:
    /// Parses every line with Python, and lists the messages' types and the stages that completed.
    static std::string events_of(const std::string& args) {
        save("events", run_plume(args + " --progress json").err);
        save("read.py", R"(import json
for line in open("events", encoding="utf-8"):
    event = json.loads(line)
    if event["type"] != "progress": print(event["type"], end="; " if event["message"] else "empty")
    elif event["done"] == event["total"]: print(event["stage"], event["total"], event["unit"], end="; ")
)");
        return shell_output("python3 read.py 2>&1");
    }
};

TEST_F(JsonProgress, ReportsEachStageAndASummary) {
    EXPECT_EQ(events_of("render s.json --set warmup=1 -o f/%d.png"),
              "simulating 60 steps; rendering 10 frames; summary; ");
    EXPECT_EQ(events_of("encode f/%d.png -o a.gif"), "joining 10 frames; encoding 10 frames; summary; ");
    EXPECT_EQ(events_of("simulate s.json --time 1 -o p.csv"), "simulating 60 steps; writing 100 particles; summary; ");
    EXPECT_EQ(events_of("render s.json -q -o null"), "");
}

TEST_F(JsonProgress, WarningsAndErrorsAreJsonToo) {
    EXPECT_THAT(events_of("render s.json --set emitters.p.rate=0 -o null"), StartsWith("warning; "));
    for (const char* args : {"render s.json --bogus", "render s.json --frames x", "render s.json --fps 0 --seed x",
                             R"sh(render "$(printf 'not\377utf8.json')")sh", "render s.json -q -o s.json/a.png"}) {
        EXPECT_EQ(events_of(args), "error; ") << args;
    }
    EXPECT_THAT(run_rejected("render s.json --progress xml"), HasSubstr("text or json"));
}

}  // namespace
}  // namespace plume
