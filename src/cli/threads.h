#pragma once

namespace plume::cli {

/// Sets how many threads the worker pool and Mesa's software rasterizer use from now on, as `usable_threads` chooses
/// from `requested`. It changes the environment, so call it before any thread or GL context exists.
void limit_threads(int requested);

}  // namespace plume::cli
