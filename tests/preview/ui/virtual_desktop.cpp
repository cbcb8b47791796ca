#include "preview/ui/virtual_desktop.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/stopwatch.h"

namespace plume::preview {

ChildProcess::ChildProcess(const std::string& shell_command) : pid_(fork()) {
    if (pid_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // A test that times out leaves nothing running.
    execl("/bin/sh", "sh", "-c", shell_command.c_str(), nullptr);
    _exit(127);
}

ChildProcess::~ChildProcess() {
    if (exit_status()) return;
    kill(pid_, SIGTERM);
    waitpid(pid_, nullptr, 0);
}

std::optional<int> ChildProcess::exit_status() {
    if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return status_;
}

void VirtualDesktop::SetUp() {
    InEmptyFolder::SetUp();
    std::filesystem::create_directory("x");
    server_.emplace(
        fmt::format("exec Xvfb -displayfd 1 -screen 0 {}x{}x24 -fbdir x -nocursor -nolisten tcp -noreset >x/display "
                    "2>x/log",
                    screen_size.width, screen_size.height));
    ASSERT_TRUE(eventually([] { return contents_of("x/display").ends_with('\n'); })) << contents_of("x/log");
    display_ = fmt::format("DISPLAY=:{}", std::stoi(contents_of("x/display")));
}

void VirtualDesktop::TearDown() {
    EXPECT_EQ(contents_of("x/errors"), "");
    program.reset();
    server_.reset();
    InEmptyFolder::TearDown();
}

void VirtualDesktop::open(const std::string& arguments, Size size) {
    program.emplace(fmt::format("{} exec '{}' preview {} 2>x/errors", display_, PLUME_PROGRAM, arguments));
    ASSERT_TRUE(eventually([&] {
        window_ = run_on_desktop("xdotool search --onlyvisible --name Plume 2>/dev/null | tr -d '\n'");
        return !window_.empty() || program->exit_status();
    }));
    ASSERT_FALSE(window_.empty());
    xdotool(fmt::format("windowmove {0} 0 0 windowfocus {0} mousemove 200 250", window_));
    resize(size);
}

void VirtualDesktop::resize(Size size) {
    size_ = size;
    xdotool(fmt::format("windowsize {} {} {}", window_, size.width, size.height));
}

std::string VirtualDesktop::run_on_desktop(const std::string& command) const {
    return shell_output(display_ + " " + command);
}

void VirtualDesktop::drag(int from_x, int from_y, int to_x, int to_y, int button) const {
    xdotool(fmt::format("mousemove {} {} mousedown {} mousemove {} {} mousemove {} {} mouseup {}", from_x, from_y,
                        button, (from_x + to_x) / 2, (from_y + to_y) / 2, to_x, to_y, button));
}

std::string VirtualDesktop::title() const {
    return run_on_desktop("xdotool getwindowname " + window_ + " | tr -d '\n'");
}

/// The server keeps its screen as an XWD file, which ends with the pixels, as B, G, R and a spare byte.
Image VirtualDesktop::capture_window() const {
    std::ifstream file("x/Xvfb_screen0", std::ios::binary);
    Image image{size_, std::vector<uint8_t>(4 * size_.area())};
    for (ptrdiff_t row = 0; row < size_.height; ++row) {
        file.seekg(4 * (row - screen_size.height) * screen_size.width, std::ios::end);
        file.read(reinterpret_cast<char*>(&image.rgba[4 * row * size_.width]), 4L * size_.width);
    }
    for (size_t pixel = 0; pixel < image.rgba.size(); pixel += 4) {
        std::swap(image.rgba[pixel], image.rgba[pixel + 2]);
        image.rgba[pixel + 3] = 255;
    }
    return image;
}

bool VirtualDesktop::eventually(const std::function<bool()>& condition) {
    for (const Stopwatch clock; clock.seconds() < (HasFailure() ? 2 : 40); usleep(40'000)) {
        if (condition()) return true;
    }
    return false;
}

testing::AssertionResult VirtualDesktop::title_becomes(const std::string& expected) const {
    if (eventually([&] { return title() == expected; })) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the title stays " << title();
}

}  // namespace plume::preview
