#pragma once

/// Editing a scene's `retime`, whose keys map the clip's time to the scene's.

#include "core/fields/value.h"

namespace plume::preview {

/// Plays the clip as it is: keys at both ends.
NumberValue plain_retime(double duration);

/// The mean speed between the keys on either side of `clip_time`. Past the last key it is 0.
double segment_speed(const Curve& retime, double clip_time);

/// Gives that speed to the clip from `clip_time` to the next key, which moves the later keys' scene times alike. There
/// is then a key at `clip_time`, and one after it.
void set_speed_from(NumberValue& retime, double clip_time, double duration, double speed);

}  // namespace plume::preview
