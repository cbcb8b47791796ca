#include "job/progress.h"

#include <fmt/core.h>

#include <cmath>

#include "core/strings.h"

namespace plume {

std::string ProgressUpdate::title() const {
    return upper_case(stage.substr(0, 1)).append(stage.empty() ? stage : stage.substr(1));
}

std::string ProgressUpdate::details() const {
    const double rate = static_cast<double>(done) / seconds;
    return fmt::format("{}/{} {}, {:.{}f}/s, {} left", done, total, unit, rate, rate < 100 ? 1 : 0,
                       duration_text(static_cast<double>(total - done) / rate));
}

Progress::~Progress() {
    if (sink_ != nullptr) sink_->on_stage_end();
}

void Progress::set_done(int64_t done) {
    if (sink_ == nullptr || done <= update_.done) return;
    update_.done = done;
    update_.seconds = clock_.seconds();
    sink_->on_progress(update_);
}

std::string duration_text(double seconds) {
    if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
    const int64_t whole = std::llround(seconds);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace plume
