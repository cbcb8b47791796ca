#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "media/output/atomic_file.h"

namespace plume::preview {

class Document;

/// Runs `plume render` on the document with its unsaved edits. It is a child process, so that neither the render nor
/// the preview can block or crash the other, and reports through `--progress json`.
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
    double progress() const { return progress_; }

private:
    void read_line(const std::string& line);

    AtomicFile scene_copy_;  ///< A temporary file: never committed, so it is deleted.
    int pipe_ = -1;          ///< From the child's standard error.
    pid_t child_pid_ = -1;
    std::optional<int> status_;
    std::string unread_;  ///< The start of a line that has not ended yet.
    std::string messages_;
    std::string progress_text_ = "Starting";
    double progress_ = 0;
};

}  // namespace plume::preview
