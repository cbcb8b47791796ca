#pragma once

#include <functional>

#include "job/job_options.h"
#include "media/destination.h"

namespace plume {

/// The files that one output will write.
struct Claim {
    std::filesystem::path first_file;
    std::function<bool(const std::filesystem::path&)> may_replace;

    static Claim single_file(const std::filesystem::path& path);
    static Claim frames_of(const Destination& destination, FrameRange frames);
    static Claim frames_of(const FramePattern& pattern, FrameRange frames);
};

/// Throws InputError if an output or the `--stats` file would replace a folder, an input or another output.
void check_claims(std::vector<Claim> claims, const JobOptions& options);

}  // namespace plume
