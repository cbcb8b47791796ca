#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/stopwatch.h"

namespace plume {

/// One stage's progress on stderr: a bar on a terminal, and an occasional plain line elsewhere.
class Progress {
public:
    /// `unit` is a plural, such as "frames".
    Progress(std::string_view stage, int64_t total, std::string_view unit, bool quiet);
    /// Wipes the bar.
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    /// Cheap enough to call at any rate.
    void show(int64_t done);

    /// The text for `done` after `seconds`, with a bar if that fits in `columns`.
    std::string line(int64_t done, double seconds, int columns) const;

private:
    std::string_view stage_;
    int64_t total_;
    std::string_view unit_;
    bool quiet_;
    bool on_terminal_;
    bool bar_is_shown_ = false;
    Stopwatch clock_;
    double last_shown_ = 0;
};

/// For a process that ends while a bar may be shown.
void erase_progress();

/// "4.2 s", "3 min 05 s" or "2 h 07 min".
std::string duration_text(double seconds);
/// A line on stderr. A stderr that is closed or full is no reason to fail a job.
void print_line(std::string_view line);

}  // namespace plume
