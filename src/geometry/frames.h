#pragma once

#include "geometry/attachment.h"

namespace plume {

/// Frames of reference that are made from others. A null frame is the world's.
using FramePointer = std::shared_ptr<const MovingFrame>;

FramePointer fixed_frame(const Pose& pose);
/// `inner` is given in `outer`.
FramePointer compose_frames(const FramePointer& outer, const FramePointer& inner);
/// Follows the origin of `frame`, and keeps one `rotation`.
FramePointer position_frame(const FramePointer& frame, const Rotation& rotation);
/// Turns with `frame`, and stays at the world's origin.
FramePointer rotation_frame(const FramePointer& frame);

/// The part of a rotation that is about the vertical: the twist of its swing-twist decomposition.
Rotation heading_of(const Rotation& rotation);

}  // namespace plume
