#include "job/output_paths.h"

#include <fmt/core.h>

#include "core/errors.h"
#include "media/output/atomic_file.h"

namespace plume {

OutputPaths OutputPaths::single_file(const std::filesystem::path& path) {
    return {path,
            [file = resolve_path(path)](const std::filesystem::path& other) { return resolve_path(other) == file; }};
}

OutputPaths OutputPaths::frames_of(const Destination& destination, FrameRange frames) {
    return {destination.path_for(frames.first),
            [=](const std::filesystem::path& path) { return destination.may_overwrite(path, frames); }};
}

OutputPaths OutputPaths::frames_of(const FramePattern& pattern, FrameRange frames) {
    return {pattern.path_for(frames.first), [=](const std::filesystem::path& path) {
                return frames.contains(pattern.frame_for_path(path).value_or(-1));
            }};
}

void check_output_paths(std::vector<OutputPaths> output_paths, const JobOptions& options) {
    if (!options.stats.empty()) output_paths.push_back(OutputPaths::single_file(options.stats));
    for (const OutputPaths& output : output_paths) {
        std::error_code error;
        if (!output.first_file.has_filename() || std::filesystem::is_directory(output.first_file, error)) {
            throw InputError(fmt::format("{}: is a folder; name a file", output.first_file.string()));
        }
        for (const std::filesystem::path& input : options.inputs) {
            if (!output.may_replace(input)) continue;
            throw InputError(fmt::format(
                "{}: is the scene or one of its assets, and an output would replace it; choose another name",
                input.string()));
        }
        for (const OutputPaths& other : output_paths) {
            if (&other == &output || !output.may_replace(other.first_file)) continue;
            throw InputError(fmt::format("{}: two outputs would be written to it", other.first_file.string()));
        }
    }
}

}  // namespace plume
