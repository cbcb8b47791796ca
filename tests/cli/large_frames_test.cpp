/// From 3200×1800 on, the encoders hold fewer frames.

#include "cli/program.h"

namespace plume {
namespace {

using LargeFrames = Program;

TEST_F(LargeFrames, AllReachAnMp4ThatIsTheSameForAnyThreadCount) {
    const std::string render = "render s.json --size 3200x1800 --frames 0:5 ";
    run_ok(render + "-o one.mp4 --threads 1");
    run_ok(render + "-o all.mp4 -o %d.png");
    EXPECT_TRUE(contents_of("one.mp4") == contents_of("all.mp4"));
    EXPECT_EQ(shell_output("ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 all.mp4"),
              "6\n");
    shell_output("ffmpeg -v error -i all.mp4 -vf 'select=eq(n\\,5)' -frames:v 1 last.png");
    run_ok("compare last.png 5.png --tolerance 8 --outliers 0.1");
}

}  // namespace
}  // namespace plume
