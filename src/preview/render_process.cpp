#include "preview/render_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "core/errors.h"
#include "preview/document.h"

namespace plume::preview {
namespace {

/// Asset paths are relative to the scene's folder, so the copy goes there. A scene with no assets uses the temporary
/// folder, since its own may be read-only.
std::filesystem::path folder_for_copy(Document& document) {
    return document.assets().files().empty() ? std::filesystem::temp_directory_path() : document.file().parent_path();
}

/// A null-terminated array of pointers, as `execve` takes.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

[[noreturn]] void fail_to_start(int error) {
    throw MachineError("cannot start the render: " + std::generic_category().message(error));
}

}  // namespace

RenderProcess::RenderProcess(const std::filesystem::path& program, Document& document, const std::string& output)
    : scene_(folder_for_copy(document) / "plume-preview.json") {
    scene_.write(document.text());
    std::vector<std::string> words{"plume", "render", scene_.working_path().string(), "--output=" + output};
    for (const Override& change : document.overrides())
        words.push_back(fmt::format("--set={}={}", change.path, change.value));
    std::vector<std::string> settings{"TERM=vt100"};
    for (char** setting = environ; *setting != nullptr; ++setting) {
        if (!std::string_view(*setting).starts_with("TERM=")) settings.emplace_back(*setting);
    }

    // Only to a terminal does it report often. On a narrow one it leaves out its own bar.
    terminal_ = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (terminal_ < 0) fail_to_start(errno);
    const winsize narrow{.ws_row = 24, .ws_col = 60};
    int error = unlockpt(terminal_) == 0 && ioctl(terminal_, TIOCSWINSZ, &narrow) == 0 ? 0 : errno;
    if (error == 0) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ptsname(terminal_), O_WRONLY | O_NOCTTY, 0);
        error = posix_spawn(&child_, program.c_str(), &actions, nullptr, pointers_to(words).data(),
                            pointers_to(settings).data());
        posix_spawn_file_actions_destroy(&actions);
    }
    if (error == 0) return;
    ::close(terminal_);
    fail_to_start(error);
}

RenderProcess::~RenderProcess() {
    cancel();
    for (poll(); is_running(); poll()) usleep(10'000);
    ::close(terminal_);
}

void RenderProcess::cancel() const {
    if (is_running()) ::kill(child_, SIGTERM);
}

void RenderProcess::poll() {
    if (!is_running()) return;
    int status = 1;
    if (waitpid(child_, &status, WNOHANG) != 0) status_ = status;

    std::array<char, 4096> piece{};
    for (ssize_t count = 0; (count = ::read(terminal_, piece.data(), piece.size())) > 0;) {
        line_.append(piece.data(), static_cast<size_t>(count));
    }
    const auto after_last_wipe = [](std::string_view text) {
        constexpr std::string_view wipe = "\r\033[K";
        const size_t at = text.rfind(wipe);
        return std::string(at == std::string_view::npos ? text : text.substr(at + wipe.size()));
    };
    for (size_t end = 0; (end = line_.find("\r\n")) != std::string::npos; line_.erase(0, end + 2)) {
        const std::string line = after_last_wipe(line_.substr(0, end));
        // The window shows the scene's warnings already.
        if (line.find(": warning: ") == std::string::npos) lines_ += (lines_.empty() ? "" : "\n") + line;
    }
    line_ = after_last_wipe(line_);
}

std::string RenderProcess::message() const {
    if (is_running()) return line_.empty() ? "Starting" : line_;
    if (WIFSIGNALED(*status_) && lines_.empty())
        return fmt::format("The render was ended by signal {}", WTERMSIG(*status_));
    return lines_;
}

double RenderProcess::progress() const {
    if (!is_running()) return 1;
    // As in "Rendering: 12/300 frames".
    const size_t slash = line_.find('/');
    if (slash == std::string::npos) return 0;
    const double done = std::atof(line_.c_str() + line_.rfind(' ', slash) + 1);
    const double total = std::atof(line_.c_str() + slash + 1);
    return total > 0 ? done / total : 0;
}

}  // namespace plume::preview
