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

}  // namespace
}  // namespace plume
