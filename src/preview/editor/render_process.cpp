#include "preview/editor/render_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>

#include "core/errors.h"
#include "job/progress.h"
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
    std::vector<std::string> arguments{"plume", "render", scene_copy_.working_path().string(), "--output=" + output,
                                       "--progress=json"};
    for (const Override& scene_override : document.overrides())
        arguments.push_back(fmt::format("--{}={}={}", scene_override.is_parameter ? "with" : "set", scene_override.path,
                                        scene_override.value));

    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
    const auto [read_end, write_end] = ends;
    ::fcntl(read_end, F_SETFL, O_NONBLOCK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, write_end, STDERR_FILENO);
    const int error = posix_spawn(&child_pid_, program.c_str(), &actions, nullptr, to_argv(arguments).data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    ::close(write_end);
    if (error != 0) {
        ::close(read_end);
        fail_to_start(error);
    }
    pipe_ = read_end;
}

RenderProcess::~RenderProcess() {
    cancel();
    for (poll(); is_running(); poll()) usleep(10'000);
    ::close(pipe_);
}

void RenderProcess::cancel() const {
    if (is_running()) ::kill(child_pid_, SIGTERM);
}

void RenderProcess::poll() {
    if (!is_running()) return;
    int status = 1;
    if (waitpid(child_pid_, &status, WNOHANG) != 0) status_ = status;

    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = ::read(pipe_, buffer.data(), buffer.size())) > 0;) {
        unread_.append(buffer.data(), static_cast<size_t>(count));
    }
    for (size_t end = 0; (end = unread_.find('\n')) != std::string::npos; unread_.erase(0, end + 1)) {
        read_line(unread_.substr(0, end));
    }
}

void RenderProcess::read_line(const std::string& line) {
    const nlohmann::json event = nlohmann::json::parse(line, nullptr, false);
    if (event.is_object() && event.value("type", "") == "progress") {
        const std::string stage = event.value("stage", "");
        const std::string unit = event.value("unit", "");
        const ProgressUpdate update{stage, event.value("done", int64_t{1}), event.value("total", int64_t{1}), unit,
                                    event.value("seconds", 0.0)};
        progress_text_ = fmt::format("{}: {}", update.title(), update.details());
        progress_ = static_cast<double>(update.done) / static_cast<double>(update.total);
        return;
    }
    // A line that is not JSON is from a GL driver or a crash. The window already shows the scene's own warnings.
    const std::string text = event.is_object() ? event.value("message", "") : line;
    if (text.find(": warning: ") == std::string::npos) messages_ += (messages_.empty() ? "" : "\n") + text;
}

std::string RenderProcess::message() const {
    if (is_running()) return progress_text_;
    if (WIFSIGNALED(*status_) && messages_.empty())
        return fmt::format("The render was ended by signal {}", WTERMSIG(*status_));
    return messages_;
}

}  // namespace plume::preview
