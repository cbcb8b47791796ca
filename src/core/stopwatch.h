#pragma once

#include <chrono>
#include <utility>

namespace plume {

class Stopwatch {
public:
    /// Wall-clock time since construction or the last `lap()`.
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    /// Returns `seconds()` and restarts.
    double lap() {
        const Clock::time_point start = std::exchange(start_, Clock::now());
        return std::chrono::duration<double>(start_ - start).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

}  // namespace plume
