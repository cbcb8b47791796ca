#pragma once

namespace plume {

/// The cores on which this process may run.
int core_count();

/// The number of worker threads to start. It is `requested`, or for 0 the CPU `quota` rounded up; but never more than
/// `cores`, since the pool would not run them.
int usable_threads(int requested, int cores, double quota);

}  // namespace plume
