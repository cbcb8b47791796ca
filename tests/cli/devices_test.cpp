/// The choice of what OpenGL runs on.

#include "cli/program.h"

namespace plume {
namespace {

using Devices = Program;

TEST_F(Devices, TheLastLineSaysWhenOpenGlIsSoftware) {
    EXPECT_THAT(run_ok("render s.json -o a.png --device software").err, testing::EndsWith("no GPU was used\n"));
}

TEST_F(Devices, OneThatIsNotThereIsAnError) {
    const ProcessResult missing = run_plume("render s.json -o a.png --device 99");
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.err, HasSubstr("99"));
    EXPECT_THAT(run_rejected("render s.json -o a.png --device fastest"), HasSubstr("--device"));
}

TEST_F(Devices, ADriverWithOnlyOpenGl33DrawsTheSameImage) {
    const std::string render = "render s.json --frames 9 --device software --splatter gl -o ";
    run_ok(render + "compute.png");
    const ProcessResult old = run_plume(render + "quads.png", "MESA_GL_VERSION_OVERRIDE=3.3");
    EXPECT_EQ(old.status, 0) << old.err;
    run_ok("compare compute.png quads.png --tolerance 2");
}

/// Mesa can be told to give llvmpipe another name. Plume then takes it for a GPU, and keeps two frames in flight.
TEST_F(Devices, AGpuThatReadsEachFrameLateWritesTheSameFiles) {
    save(
        "shot.json",
        R"({"output": {"size": [64, 48], "fps": 5}, "camera": {"position": [0, 2, 5], "target": [0, 1, 0], "orbit": {}},
        "world": {"ground": {}},
        "forces": [{"type": "air", "center": [0, 1, 0], "size": [2, 2, 2], "cell": 0.25, "volume": {},
                    "sources": [{"position": [0, 0.4, 0], "radius": 0.4, "fuel": 1, "smoke": 1}]}],
        "emitters": [{"name": "smoke", "rate": 200, "size": 0.3, "velocity": [1, 2, 0], "draw": {"lit": true}},
                     {"name": "chips", "rate": 20, "size": 0.3, "velocity": [-1, 2, 0], "draw": {"type": "mesh", "file": "builtin:cube"}}]})");
    const std::string render =
        "render shot.json --frames 1:4 --ground catcher --passes depth,motion,smoke,shadow,light -o ";
    const std::string named = "ASAN_OPTIONS=detect_leaks=0 force_gl_renderer=";  // Mesa leaks a byte for that option
    const ProcessResult gpu = run_plume(render + "gpu/%d.exr", named + "Hardware");
    if (gpu.status == 0 && gpu.err.find("on Hardware") == std::string::npos) GTEST_SKIP() << "the driver is not Mesa";
    EXPECT_THAT(gpu.err, testing::EndsWith("on Hardware with the gl splatter\n"));
    EXPECT_EQ(run_plume(render + "software/%d.exr --splatter gl", named + "llvmpipe").status, 0);

    for (const std::string frame : {"1", "2", "3", "4"}) {
        std::string bytes = contents_of("gpu/" + frame + ".exr");
        bytes.replace(bytes.find("Hardware"), 8, "llvmpipe");  // in the metadata
        EXPECT_TRUE(bytes == contents_of("software/" + frame + ".exr")) << frame;
    }
}

}  // namespace
}  // namespace plume
