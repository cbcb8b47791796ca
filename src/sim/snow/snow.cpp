#include "sim/snow/snow.h"

#include <fmt/core.h>

#include "core/math/portable_math.h"

namespace plume {
namespace {

/// In metres, for one flake on one cell. Within these the fixed-point depths neither round it away nor overflow.
constexpr double min_flake_depth = 1e-5;
constexpr double max_flake_depth = 10;
/// The cost of a landing grows with the square of this.
constexpr double max_spread_cells = 32;

}  // namespace

Fields Snow::fields() {
    return {
        {"center", slot(center, coordinate_limits), "The centre of the map, at the height of the ground."},
        {"size", slot(size, {0.01, 1e4, "m"}), "The width of the square map."},
        {"cells", slot(cells, {16, 1024, ""}), "Along each side. Time and memory go with its square."},
        {"flake_volume", slot(flake_volume, {1e-15, 1e3, "m³"}), "The snow that one particle leaves."},
        {"spread", slot(spread, extent_limits), "The radius over which a flake's snow is spread. Wider is smoother."},
        {"repose", slot(repose, {5, 75, "degrees"}), "The angle of repose: the steepest slope that holds snow."},
        {"deepest", slot(deepest, length_limits), "Snow that would lie deeper blows away. Left out, none does."},
        affects.field()};
}

void Snow::check(Diagnostics& diagnostics) const {
    const double area = cell_width() * cell_width();
    if (flake_volume < min_flake_depth * area || flake_volume > max_flake_depth * area) {
        diagnostics.error("flake_volume", fmt::format("does not suit cells of {:.3g} m; give from {:.3g} to {:.3g} m³",
                                                      cell_width(), min_flake_depth * area, max_flake_depth * area));
    }
    if (spread > max_spread_cells * cell_width()) {
        diagnostics.error("spread", fmt::format("is more than {} cells; give at most {:.3g} m, or fewer `cells`",
                                                max_spread_cells, max_spread_cells * cell_width()));
    }
}

double Snow::max_slope() const {
    return portable::sin_turns(repose / 360) / portable::cos_turns(repose / 360);
}

}  // namespace plume
