#include "gl/context.h"

#include <glad/gl.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

#include "core/errors.h"

namespace plume::gl {
namespace {

GLint get_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

TEST(Context, IsCoreAndAtLeastVersion33WithNoDisplay) {
    setenv("DISPLAY", "", 1);
    const Context context;
    EXPECT_GE(get_integer(GL_MAJOR_VERSION) * 10 + get_integer(GL_MINOR_VERSION), 33);
    EXPECT_EQ(get_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);
}

TEST(Context, CanBeMadeAgainAndNamesItsDriver) {
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Context context;
        const DriverInfo driver = current_driver();
        EXPECT_EQ(driver.renderer, reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    }
}

TEST(Driver, IsKnownAsSoftwareByItsRendererString) {
    for (const char* name : {"llvmpipe (LLVM 15.0.6, 256 bits)", "softpipe", "Software Rasterizer",
                             "zink Vulkan 1.3 (llvmpipe (LLVM 15.0.6, 256 bits))", "Google SwiftShader"}) {
        EXPECT_TRUE(is_software_renderer(name)) << name;
    }
    for (const char* name : {"NVIDIA H200/PCIe/SSE2", "Mesa Intel(R) UHD Graphics 620 (KBL GT2)",
                             "AMD Radeon RX 6800 (navi21, LLVM 15.0.6, DRM 3.49)"}) {
        EXPECT_FALSE(is_software_renderer(name)) << name;
    }
}

TEST(Devices, ShardsTakeTheGpusInTurnAndAMissingKindIsAnError) {
    using enum DeviceChoice::Kind;
    const std::vector<DriverInfo> devices{{"first"}, {"second"}, {"llvmpipe", "", true}};
    for (size_t turn = 0; turn < 5; ++turn) {
        EXPECT_EQ(choose_device(devices, {automatic, 0, turn}), turn % 2);
        EXPECT_EQ(choose_device(devices, {gpu, 0, turn}), turn % 2);
        EXPECT_EQ(choose_device(devices, {software, 0, turn}), 2U);
        EXPECT_EQ(choose_device(devices, {numbered, 1, turn}), 1U);
        EXPECT_EQ(choose_device(std::span(devices).last(1), {automatic, 0, turn}), 0U);
    }
    EXPECT_THROW(choose_device(devices, {numbered, 3}), MachineError);
    EXPECT_THROW(choose_device(std::span(devices).last(1), {gpu}), MachineError);
    EXPECT_THROW(choose_device(std::span(devices).first(2), {software}), MachineError);
}

TEST(Devices, EachThatIsListedOpensByItsNumber) {
    const std::vector<DriverInfo> devices = list_devices();
    for (size_t number = 0; number < devices.size(); ++number) {
        const Context context({DeviceChoice::Kind::numbered, number});
        EXPECT_EQ(current_driver().renderer, devices[number].renderer);
    }
    EXPECT_TRUE(devices.back().is_software);
}

void start_without_a_driver() {
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent", 1);
    try {
        const Context context;
    } catch (const MachineError& error) {
        std::fputs(error.what(), stderr);
        std::exit(1);
    }
}

TEST(ContextDeathTest, WithoutADriverSaysWhatToInstall) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, in which EGL has not yet looked for drivers
    EXPECT_EXIT(start_without_a_driver(), testing::ExitedWithCode(1), "EGL.*libgl1-mesa-dri");
}

}  // namespace
}  // namespace plume::gl
