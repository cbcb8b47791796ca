#pragma once

#include "preview/ui/inspector/rows.h"
#include "preview/ui/widgets/plot.h"

namespace plume::preview {

/// The current time and the clip's length, in seconds, for curves over time.
struct ClipTime {
    double now;
    double duration;
};

void apply_to_curve(const KeyEdit& edit, KeySelection selection, const ValueSlot& slot);

/// Draws the rows of a value in any form: a constant, a range, a curve or a gradient. Returns whether it changed.
bool edit_value(const ValueSlot& slot, RowLabel row, ClipTime clip_time);

}  // namespace plume::preview
