#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace plume {

struct ChildLimits {
    unsigned cpu_seconds;
    size_t mebibytes;  ///< Beyond what the process has already.
};

/// Runs `work` in a forked copy of this process, for a library that cannot be interrupted and that aborts when memory
/// runs out. Returns its result, or nothing if it passed a limit or crashed. Its InputError is thrown again here.
///
/// Only the calling thread is copied, so `work` must not start parallel work or use a lock that others take.
std::optional<std::string> run_in_child_process(const std::function<std::string()>& work, ChildLimits limits);

}  // namespace plume
