#pragma once

#include <memory>
#include <optional>

#include "core/frame_rate.h"
#include "core/image/image.h"

namespace plume {

/// A still, an image sequence or a video, read one frame at a time. media/import/footage_loader.h opens one.
class Footage {
public:
    virtual ~Footage() = default;

    virtual Size size() const = 0;
    /// In seconds. Empty for a still. `fps` is the rate of a sequence, which has none of its own.
    virtual std::optional<double> duration(FrameRate fps) const = 0;
    /// The first and the last frame hold beyond the ends. Any thread may call it. Throws InputError.
    virtual std::shared_ptr<const LinearImage> frame_at(double time, FrameRate fps) const = 0;
};

}  // namespace plume
