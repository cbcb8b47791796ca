#pragma once

#include "job/job_options.h"
#include "sim/checkpoint.h"

namespace plume {

struct Scene;

/// Checkpoints on disk, each named by its step. A file has three lines of text, with the release and a digest of all
/// that the simulation depends on, then the state in the machine's byte order, then a hash of both.
class CheckpointFolder {
public:
    CheckpointFolder(std::filesystem::path folder, const Scene& scene, const JobOptions& options);

    /// Returns the size of the file. Throws MachineError.
    size_t save(Checkpoint checkpoint) const;
    /// Loads the latest checkpoint that is not after `step`, or returns false if all are later. `checkpoint` must
    /// already hold one of the same scene, since a file omits what follows from the scene. Throws InputError if the
    /// folder has none, or the file is damaged or of another scene or release.
    bool load(int64_t step, Checkpoint& checkpoint) const;

private:
    std::string header() const;

    std::filesystem::path folder_;
    std::string digest_;
};

}  // namespace plume
