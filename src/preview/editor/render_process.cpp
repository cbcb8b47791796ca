#include "preview/editor/render_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "core/errors.h"
#include "preview/document/document.h"

namespace plume::preview {
namespace {

/// Asset paths are relative to the scene's folder, so the copy goes there. A scene with no assets uses the temporary
/// folder, since its own may be read-only.
std::filesystem::path scene_copy_folder(Document& document) {
    return document.assets().files().empty() ? std::filesystem::temp_directory_path() : document.file().parent_path();
}

/// A null-terminated array of pointers, as `execve` takes.
std::vector<char*> to_argv(std::vector<std::string>& arguments) {
    std::vector<char*> pointers;
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    return pointers;
}

[[noreturn]] void fail_to_start(int error) {
    throw MachineError("cannot start the render: " + std::generic_category().message(error));
}

}  // namespace

RenderProcess::RenderProcess(const std::filesystem::path& program, Document& document, const std::string& output)
    : scene_copy_(scene_copy_folder(document) / "plume-preview.json") {
    scene_copy_.write(document.text());
    std::vector<std::string> arguments{"plume", "render", scene_copy_.working_path().string(), "--output=" + output};
    for (const Override& scene_override : document.overrides())
        arguments.push_back(fmt::format("--set={}={}", scene_override.path, scene_override.value));
    std::vector<std::string> environment{"TERM=vt100"};
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (!std::string_view(*variable).starts_with("TERM=")) environment.emplace_back(*variable);
    }

    // Only to a terminal does it report often. On a narrow one it leaves out its own bar.
    pty_ = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (pty_ < 0) fail_to_start(errno);
    const winsize narrow{.ws_row = 24, .ws_col = 60};
    int error = unlockpt(pty_) == 0 && ioctl(pty_, TIOCSWINSZ, &narrow) == 0 ? 0 : errno;
    if (error == 0) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ptsname(pty_), O_WRONLY | O_NOCTTY, 0);
        error = posix_spawn(&child_pid_, program.c_str(), &actions, nullptr, to_argv(arguments).data(),
                            to_argv(environment).data());
        posix_spawn_file_actions_destroy(&actions);
    }
    if (error == 0) return;
    ::close(pty_);
    fail_to_start(error);
}

RenderProcess::~RenderProcess() {
    cancel();
    for (poll(); is_running(); poll()) usleep(10'000);
    ::close(pty_);
}

void RenderProcess::cancel() const {
    if (is_running()) ::kill(child_pid_, SIGTERM);
}

void RenderProcess::poll() {
    if (!is_running()) return;
    int status = 1;
    if (waitpid(child_pid_, &status, WNOHANG) != 0) status_ = status;

    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = ::read(pty_, buffer.data(), buffer.size())) > 0;) {
        current_line_.append(buffer.data(), static_cast<size_t>(count));
    }
    const auto after_last_erase = [](std::string_view text) {
        constexpr std::string_view erase_line = "\r\033[K";
        const size_t at = text.rfind(erase_line);
        return std::string(at == std::string_view::npos ? text : text.substr(at + erase_line.size()));
    };
    for (size_t end = 0; (end = current_line_.find("\r\n")) != std::string::npos; current_line_.erase(0, end + 2)) {
        const std::string line = after_last_erase(current_line_.substr(0, end));
        // The window shows the scene's warnings already.
        if (line.find(": warning: ") == std::string::npos)
            finished_lines_ += (finished_lines_.empty() ? "" : "\n") + line;
    }
    current_line_ = after_last_erase(current_line_);
}

std::string RenderProcess::message() const {
    if (is_running()) return current_line_.empty() ? "Starting" : current_line_;
    if (WIFSIGNALED(*status_) && finished_lines_.empty())
        return fmt::format("The render was ended by signal {}", WTERMSIG(*status_));
    return finished_lines_;
}

double RenderProcess::progress() const {
    if (!is_running()) return 1;
    // As in "Rendering: 12/300 frames".
    const size_t slash = current_line_.find('/');
    if (slash == std::string::npos) return 0;
    const double done = std::atof(current_line_.c_str() + current_line_.rfind(' ', slash) + 1);
    const double total = std::atof(current_line_.c_str() + slash + 1);
    return total > 0 ? done / total : 0;
}

}  // namespace plume::preview
