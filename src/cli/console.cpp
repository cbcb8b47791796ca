#include "cli/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <utility>

namespace plume::cli {
namespace {

/// Seconds between updates of a bar or in JSON, and between lines in a log.
constexpr double live_interval = 0.1;
constexpr double log_interval = 5;
constexpr std::string_view erase_line = "\r\033[K";
/// In the order of `MessageKind`.
constexpr std::array message_types{"warning", "error", "summary"};

bool stderr_is_terminal() {
    static const bool is_terminal = [] {
        const char* term = std::getenv("TERM");
        return isatty(STDERR_FILENO) != 0 && (term == nullptr || std::string_view(term) != "dumb");
    }();
    return is_terminal;
}

int terminal_columns() {
    winsize window{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
}

void write_stderr(std::string_view text) {
    (void)std::fwrite(text.data(), 1, text.size(), stderr);
}

/// A file's name need not be UTF-8, so invalid bytes become U+FFFD.
void write_json_line(const nlohmann::ordered_json& object) {
    write_stderr(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

}  // namespace

void Console::on_progress(const ProgressUpdate& update) {
    if (is_quiet) return;
    const std::lock_guard lock(mutex_);
    const double interval = is_json || stderr_is_terminal() ? live_interval : log_interval;
    const bool is_first_or_last = last_shown_ == 0 || update.done == update.total;
    if (update.seconds - last_shown_ < interval && !(is_json && is_first_or_last)) return;
    last_shown_ = update.seconds;
    if (is_json) {
        return write_json_line({{"type", "progress"},
                                {"stage", std::string(update.stage)},
                                {"done", update.done},
                                {"total", update.total},
                                {"unit", std::string(update.unit)},
                                {"seconds", std::round(1e6 * update.seconds) / 1e6}});
    }
    if (!stderr_is_terminal()) return write_stderr(progress_line(update, 0) + "\n");
    // A line that fills the last column would wrap, and the next could not overwrite it.
    const int columns = terminal_columns() - 1;
    write_stderr(fmt::format("{}{:.{}}", erase_line, progress_line(update, columns), columns));
    is_bar_shown_ = true;
}

void Console::on_stage_end() {
    const std::lock_guard lock(mutex_);
    erase_bar();
    last_shown_ = 0;
}

void Console::on_message(MessageKind kind, std::string_view text) {
    if (is_quiet && kind != MessageKind::error) return;
    const std::lock_guard lock(mutex_);
    erase_bar();
    if (!is_json) return write_stderr(fmt::format("{}\n", text));
    write_json_line({{"type", message_types[static_cast<size_t>(kind)]}, {"message", std::string(text)}});
}

void Console::erase_bar() {
    if (std::exchange(is_bar_shown_, false)) write_stderr(erase_line);
}

Console& console() {
    static Console instance;
    return instance;
}

std::string progress_line(const ProgressUpdate& update, int columns) {
    constexpr int bar_width = 24;
    const std::string title = update.title();
    const std::string details = update.details();
    if (std::ssize(title) + bar_width + std::ssize(details) + 4 > columns) return fmt::format("{}: {}", title, details);
    const std::string filled(static_cast<size_t>(bar_width * update.done / std::max(update.total, update.done)), '#');
    return fmt::format("{} [{:-<{}}] {}", title, filled, bar_width, details);
}

}  // namespace plume::cli
