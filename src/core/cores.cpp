#include "core/cores.h"

#include <tbb/info.h>

#include <algorithm>
#include <cmath>

namespace plume {

int core_count() {
    return tbb::info::default_concurrency();
}

int usable_threads(int requested, int cores, double quota) {
    return static_cast<int>(std::clamp<double>(requested > 0 ? requested : std::ceil(quota), 1, cores));
}

}  // namespace plume
