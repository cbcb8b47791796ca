#pragma once

#include <mutex>

#include "job/progress.h"

namespace plume::cli {

/// Writes progress and messages to standard error: a bar on a terminal, an occasional line elsewhere, or JSON Lines.
/// A standard error that is closed or full is no reason to fail a job, so write errors are ignored. Thread-safe.
class Console final : public ProgressSink {
public:
    bool is_quiet = false;  ///< Prints errors only.
    bool is_json = false;

    void on_progress(const ProgressUpdate& update) override;
    void on_stage_end() override;
    void on_message(MessageKind kind, std::string_view text) override;

private:
    void erase_bar();

    std::mutex mutex_;
    double last_shown_ = 0;  ///< In seconds since the stage began.
    bool is_bar_shown_ = false;
};

/// The process's own.
Console& console();

inline void print_error(std::string_view text) {
    console().on_message(MessageKind::error, text);
}
inline void print_warning(std::string_view text) {
    console().on_message(MessageKind::warning, text);
}
inline void print_summary(std::string_view text) {
    console().on_message(MessageKind::summary, text);
}

/// One line of text, with a bar if that fits in `columns`.
std::string progress_line(const ProgressUpdate& update, int columns);

}  // namespace plume::cli
