#include "job/job_context.h"

#include <fmt/core.h>

#include <utility>

#include "core/strings.h"

namespace plume {

WatchdogScope::WatchdogScope(const JobContext& context, std::function<void()> save_partial)
    : watchdog_(context.watchdog) {
    if (watchdog_ != nullptr) watchdog_->arm(std::move(save_partial));
}

void WatchdogScope::end() {
    if (watchdog_ != nullptr) std::exchange(watchdog_, nullptr)->disarm();
}

Cancelled cancelled_after(int64_t done, int64_t total, std::string_view noun,
                          const std::vector<std::string>& partial_files) {
    const std::string kept =
        partial_files.empty() ? "" : "; what was finished is in " + prose_list(partial_files, "and");
    return Cancelled{fmt::format("interrupted after {} of {}{}", done, counted(total, noun), kept)};
}

}  // namespace plume
