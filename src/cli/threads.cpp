#include "cli/threads.h"

#include <cstdlib>
#include <optional>
#include <string>

#include "core/cgroup.h"
#include "core/cores.h"
#include "core/parallel.h"

namespace plume::cli {

void limit_threads(int requested) {
    static std::optional<ThreadLimit> limit;
    static const bool user_set_llvmpipe_threads = std::getenv("LP_NUM_THREADS") != nullptr;
    const int threads = usable_threads(requested, core_count(), cpu_quota());
    limit.emplace(threads);
    if (user_set_llvmpipe_threads && requested == 0) return;
    // With 0, llvmpipe rasterizes on the thread that calls it.
    setenv("LP_NUM_THREADS", std::to_string(threads > 1 ? threads : 0).c_str(), 1);
}

}  // namespace plume::cli
