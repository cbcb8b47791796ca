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
        EXPECT_TRUE(driver.is_software || !driver.renderer.starts_with("llvmpipe"));
    }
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
