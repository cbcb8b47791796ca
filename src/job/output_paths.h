#pragma once

#include <functional>

#include "job/job_options.h"
#include "media/output/destination.h"

namespace plume {

/// The files that one output will write.
struct OutputPaths {
    std::filesystem::path first_file;
    std::function<bool(const std::filesystem::path&)> may_replace;

    static OutputPaths single_file(const std::filesystem::path& path);
    static OutputPaths frames_of(const Destination& destination, FrameRange frames);
    static OutputPaths frames_of(const FramePattern& pattern, FrameRange frames);
};

/// Throws InputError if an output or the `--stats` file would replace a folder, an input or another output.
void check_output_paths(std::vector<OutputPaths> output_paths, const JobOptions& options);

}  // namespace plume
