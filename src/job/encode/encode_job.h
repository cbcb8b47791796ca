#pragma once

#include <string>
#include <vector>

#include "job/frame_selection.h"
#include "job/job_context.h"
#include "media/output/encoding_settings.h"
#include "stage/post_settings.h"

namespace plume {

/// An empty option is taken from the frames' metadata.
struct EncodeJob {
    std::string pattern;
    std::vector<std::string> outputs;  ///< At least one.
    std::optional<FrameSelection> frames;
    std::optional<FrameRate> fps;
    std::optional<double> quality;
    std::optional<Codec> codec;
    bool repeat = false;
    std::optional<Tonemap> tonemap;  ///< For EXR frames.
};

/// Encodes frames into videos. From PNGs they are identical to those that a render would have written. EXRs are tone
/// mapped first.
/// Throws InputError, MachineError or Cancelled.
void run(const EncodeJob& job, const JobContext& context = {});

}  // namespace plume
