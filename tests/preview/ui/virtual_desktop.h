#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/image/image.h"
#include "support/files.h"

namespace plume::preview {

/// A shell command, which is terminated when this goes out of scope.
class ChildProcess {
public:
    explicit ChildProcess(const std::string& shell_command);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Empty while it runs; 128 + the signal if one ended it.
    std::optional<int> exit_status();

private:
    pid_t pid_;
    std::optional<int> status_;
};

/// A fixture that runs the real program on its own Xvfb server, and drives it with xdotool.
class VirtualDesktop : public InEmptyFolder {
protected:
    static constexpr Size screen_size{1920, 1080};

    void SetUp() override;
    void TearDown() override;

    /// Runs `plume preview ARGUMENTS`, and gives its window that size, the top left corner and the focus.
    void open(const std::string& arguments, Size size);
    void resize(Size size);
    std::string run_on_desktop(const std::string& command) const;
    void xdotool(const std::string& arguments) const { run_on_desktop("xdotool " + arguments); }
    /// Drags by way of the midpoint, as a real mouse would.
    void drag(int from_x, int from_y, int to_x, int to_y, int button = 1) const;
    std::string title() const;
    /// The pixels that the window shows.
    Image capture_window() const;

    /// Polls until the condition holds, for far longer than even a busy machine needs.
    static bool eventually(const std::function<bool()>& condition);
    testing::AssertionResult title_becomes(const std::string& expected) const;

    std::optional<ChildProcess> program;

private:
    std::optional<ChildProcess> server_;
    std::string display_;
    std::string window_;
    Size size_;
};

}  // namespace plume::preview
