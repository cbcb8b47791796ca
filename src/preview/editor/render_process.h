#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "media/output/atomic_file.h"

namespace plume::preview {

class Document;

/// Runs `plume render` on the document with its unsaved edits. It is a child process, so that neither the render nor
/// the preview can block or crash the other.
class RenderProcess {
public:
    /// Throws MachineError if it cannot be started.
    RenderProcess(const std::filesystem::path& program, Document& document, const std::string& output);
    /// Cancels the render, and waits while it closes its output.
    ~RenderProcess();
    RenderProcess(const RenderProcess&) = delete;
    RenderProcess& operator=(const RenderProcess&) = delete;

    /// Reads the child's output and exit status. Never blocks.
    void poll();
    void cancel() const;

    bool is_running() const { return !status_; }
    bool has_succeeded() const { return status_ == 0; }
    /// The progress line while it runs, and its final messages afterwards.
    std::string message() const;
    /// Of the current stage, from 0 to 1.
    double progress() const;

private:
    AtomicFile scene_copy_;  ///< A temporary file: never committed, so it is deleted.
    int pty_ = -1;
    pid_t child_pid_ = -1;
    std::optional<int> status_;
    std::string finished_lines_;
    std::string current_line_;
};

}  // namespace plume::preview
