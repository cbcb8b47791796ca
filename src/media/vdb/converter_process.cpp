#include "media/vdb/converter_process.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "core/embedded.h"
#include "core/errors.h"

namespace plume {

std::span<const EmbeddedFile> embedded_vdb_converter();

namespace vdb {
namespace {

constexpr size_t socket_buffer_bytes = 1 << 18;

[[noreturn]] void fail_to_start(int error) {
    throw MachineError("cannot start the converter for VDB files: " + std::generic_category().message(error));
}

std::FILE* as_stream(int descriptor, const char* mode) {
    std::FILE* stream = descriptor >= 0 ? fdopen(descriptor, mode) : nullptr;
    if (stream == nullptr) fail_to_start(errno);
    return stream;
}

/// The path of a file in memory that holds the program.
const std::string& converter_path() {
    static const std::string path = [] {
        const std::string_view program = embedded_vdb_converter().front().contents;
        const int file = memfd_create("plume-vdb", MFD_CLOEXEC);
        if (file < 0 || write(file, program.data(), program.size()) != std::ssize(program)) fail_to_start(errno);
        return fmt::format("/proc/self/fd/{}", file);
    }();
    return path;
}

/// In printable ASCII, since the library may quote a damaged file.
std::string last_line_of(std::FILE* log) {
    std::array<char, 4096> buffer{};
    const ssize_t size = pread(fileno(log), buffer.data(), buffer.size(), 0);
    std::string text(buffer.data(), std::max<ssize_t>(size, 0));
    text.erase(text.find_last_not_of('\n') + 1);
    text.erase(0, text.rfind('\n') + 1);
    for (char& letter : text) letter = letter >= ' ' && letter <= '~' ? letter : '?';
    return text;
}

}  // namespace

void ConverterProcess::start() {
    const std::string& program = converter_path();
    log_.reset(as_stream(memfd_create("plume-vdb-log", MFD_CLOEXEC), "r"));
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
    socket_.reset(as_stream(ends[0], "r"));
    const File other_end(as_stream(ends[1], "r"), std::fclose);

    std::string name = "plume-vdb";
    const std::array<char*, 2> arguments{name.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log_.get()), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log_.get()), STDERR_FILENO);
    // In a process group of its own it does not get the terminal's Ctrl-C, which would pass for a damaged file.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t process = -1;
    const int error = posix_spawn(&process, program.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail_to_start(error);
    process_ = process;
}

void ConverterProcess::send(const void* data, size_t size) {
    unsent_.append(static_cast<const char*>(data), size);
    if (unsent_.size() >= socket_buffer_bytes) flush();
}

void ConverterProcess::flush() {
    if (process_ < 0) start();
    for (std::string_view rest = unsent_; !rest.empty();) {
        const ssize_t sent = ::send(fileno(socket_.get()), rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) throw_stopped();
        rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
    unsent_.clear();
}

void ConverterProcess::receive(void* data, size_t size) {
    flush();
    for (size_t done = 0;
         (done += std::fread(static_cast<char*>(data) + done, 1, size - done, socket_.get())) < size;) {
        if (std::feof(socket_.get()) != 0 || errno != EINTR) throw_stopped();
        std::clearerr(socket_.get());
    }
}

int ConverterProcess::stop() {
    unsent_.clear();
    if (process_ < 0) return 0;
    // A process that has closed its socket by exiting keeps its own status.
    kill(process_, SIGKILL);
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = -1;
    return status;
}

void ConverterProcess::throw_stopped() {
    constexpr int loader_failed = 127;
    const int status = stop();
    const std::string last_words = last_line_of(log_.get());
    if (WIFSIGNALED(status)) throw ConverterStopped(last_words, -1, WTERMSIG(status));
    if (WEXITSTATUS(status) != loader_failed) throw ConverterStopped(last_words, WEXITSTATUS(status), 0);
    throw MachineError(
        fmt::format("VDB files need the OpenVDB library; install {} ({})", PLUME_OPENVDB_PACKAGE, last_words));
}

}  // namespace vdb
}  // namespace plume
