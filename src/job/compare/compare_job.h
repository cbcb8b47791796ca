#pragma once

#include <optional>
#include <string>

#include "job/job_context.h"

namespace plume {

struct CompareJob {
    /// Two images, two frame patterns, or two folders of images.
    std::string frames;
    std::string references;
    double tolerance = 2;  ///< In 8-bit levels, in any channel.
    double outliers = 0;   ///< The percentage of a frame's pixels that may exceed it.
    /// Where the worst frame's difference image goes. The default, difference.png, is written only if frames differ.
    std::optional<std::string> output;
};

/// Reports each frame that differs from its reference or lacks one. Returns true if all match.
/// Throws InputError or MachineError.
bool run(const CompareJob& job, const JobContext& context = {});

}  // namespace plume
