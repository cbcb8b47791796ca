#include "job/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace plume {
namespace {

constexpr double seconds_between_bars = 0.1;
constexpr double seconds_between_lines = 5;
constexpr std::string_view erase_line = "\r\033[K";

bool stderr_is_terminal() {
    const char* term = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

int terminal_columns() {
    winsize window{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
}

void put(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

Progress::Progress(std::string_view stage, int64_t total, std::string_view unit, bool quiet)
    : stage_(stage), total_(total), unit_(unit), quiet_(quiet), on_terminal_(stderr_is_terminal()) {}

Progress::~Progress() {
    if (bar_is_shown_) put(erase_line);
}

void Progress::show(int64_t done) {
    const double now = clock_.seconds();
    if (quiet_ || done <= 0 || now - last_shown_ < (on_terminal_ ? seconds_between_bars : seconds_between_lines))
        return;
    last_shown_ = now;
    if (!on_terminal_) return print_line(line(done, now, 0));
    // A line that fills the last column would wrap, and the next could not overwrite it.
    const int columns = terminal_columns() - 1;
    put(fmt::format("{}{:.{}}", erase_line, line(done, now, columns), columns));
    bar_is_shown_ = true;
}

std::string Progress::line(int64_t done, double seconds, int columns) const {
    const double rate = static_cast<double>(done) / seconds;
    const std::string statistics =
        fmt::format("{}/{} {}, {:.{}f}/s, {} left", done, total_, unit_, rate, rate < 100 ? 1 : 0,
                    duration_text(static_cast<double>(total_ - done) / rate));
    constexpr int bar_width = 24;
    if (std::ssize(stage_) + bar_width + std::ssize(statistics) + 4 > columns)
        return fmt::format("{}: {}", stage_, statistics);
    const std::string filled(static_cast<size_t>(bar_width * done / std::max(total_, done)), '#');
    return fmt::format("{} [{:-<{}}] {}", stage_, filled, bar_width, statistics);
}

void erase_progress() {
    if (stderr_is_terminal()) put(erase_line);
}

std::string duration_text(double seconds) {
    if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
    const int64_t whole = std::llround(seconds);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

void print_line(std::string_view line) {
    put(fmt::format("{}\n", line));
}

}  // namespace plume
