#pragma once

#include "preview/ui/inspector/rows.h"
#include "preview/ui/widgets/plot.h"

namespace plume::preview {

/// The scene's time at the playhead and the latest that the clip shows, in seconds, for curves over time.
struct SceneTime {
    double now;
    double duration;
};

void apply_to_curve(const KeyEdit& edit, KeySelection selection, const ValueSlot& slot);

/// Draws the rows of a value in any form: a constant, a range, a curve or a gradient. Returns whether it changed.
bool edit_value(const ValueSlot& slot, RowLabel row, SceneTime scene_time);

}  // namespace plume::preview
