#pragma once

#include <imgui.h>

#include "core/fields/fields.h"

namespace plume::preview {

/// One line of a plot: one channel of a curve's keys.
struct PlotSeries {
    std::span<const CurveKey> keys;
    Interpolation interpolation;
    int channel;
    ImU32 color;
};

/// What the curve editor shows.
struct Plot {
    enum class Kind {
        horizontal,  ///< x runs to the right.
        vertical,    ///< x runs up, as for a height.
        gradient,    ///< The keys are colours, and only their x can be dragged.
    };

    Kind kind;
    float height;
    Limits x_limits;  ///< If they are 0 and 1, the whole interval is shown.
    Limits value_limits;
    std::vector<PlotSeries> all_series;
    std::optional<double> cursor;  ///< An x to mark with a line.
};

struct KeySelection {
    size_t series = 0;
    size_t key = 0;
};

/// The user's edit to the selected key. x stays strictly increasing, and a series keeps at least one key.
struct KeyEdit {
    enum class Kind { move, add, remove } kind;  ///< `add` inserts before the selected key, or at the end.
    double x = 0;
    double value = 0;
};

/// A curve editor of full width. Keys are dragged, added by a double click and removed by a right click.
std::optional<KeyEdit> edit_plot(const Plot& plot, KeySelection& selection);
/// Draws only the curves, inside the last item's rectangle.
void draw_thumbnail(const Plot& plot);

/// The range of x that a key may take between its neighbours.
Limits key_x_limits(std::span<const CurveKey> keys, size_t key, Limits limits);
}  // namespace plume::preview
