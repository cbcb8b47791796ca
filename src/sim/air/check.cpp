#include "sim/air/check.h"

#include <fmt/core.h>

#include <cmath>

#include "core/portable_math.h"
#include "sim/air/lattice.h"
#include "sim/air/limits.h"
#include "sim/air/setting.h"
#include "sim/setup.h"

namespace plume {
namespace {

constexpr double fewest_cells_across_tube = 3;
constexpr double fewest_cells_across_box = 4;

std::string text_of(const Vec3& vector) {
    return fmt::format("[{:g}, {:g}, {:g}]", vector.x, vector.y, vector.z);
}

/// For suggested cell sizes: readable, and never too large.
double tidy(double value) {
    const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
    return std::floor(value / unit + 1e-9) * unit;
}

/// Includes ghost cells and padding, which dominate in a very flat box.
double stored_cells(const Vec3& size, double cell) {
    const Vec3 counts = air::Lattice::counts_for(size, cell);
    return (counts.x + 2) * (counts.y + 2) * (counts.z + 5);
}

double smallest_cell_within(const Air& air, double cells) {
    double cell = air.cell;
    while (stored_cells(air.size, tidy(cell)) > cells) cell *= 1.02;
    return tidy(cell);
}

bool overlap(const Bounds& first, const Bounds& second) {
    return largest(glm::max(first.low - second.high, second.low - first.high)) <= 0;
}

bool is_zero(const NumberValue& value) {
    return value.bounds().low.x == 0 && value.bounds().high.x == 0;
}

void check_grid(const Air& air, double cell_budget, const std::string& path, Findings& findings) {
    constexpr double brisk_cells = 3e5;
    const Vec3 counts = air::Lattice::counts_for(air.size, air.cell);
    const double cells = stored_cells(air.size, air.cell);
    const double thinnest = -largest(-air.size);
    if (cells > cell_budget) {
        findings.error(path + ".cell",
                       fmt::format("makes a grid of {:.0f}×{:.0f}×{:.0f} cells, which needs {:.1f} GB of memory; the "
                                   "limit is {:.3g} GB. Use a cell of at least {:g} ({:g} is quick), or a smaller size",
                                   counts.x, counts.y, counts.z, cells * air::bytes_per_cell / 1e9,
                                   cell_budget * air::bytes_per_cell / 1e9, smallest_cell_within(air, cell_budget),
                                   smallest_cell_within(air, std::min(brisk_cells, cell_budget))));
    } else if (thinnest < (fewest_cells_across_box - 1e-6) * air.cell) {
        findings.warn(path + ".cell",
                      fmt::format("leaves the box under {:g} cells thick, so the air will hardly move; use a cell of "
                                  "at most {:g}, or a larger size",
                                  fewest_cells_across_box, tidy(thinnest / fewest_cells_across_box)));
    }
}

void check_source(const Setup& setup, const Air& air, const AirSource& source, const std::string& path,
                  Findings& findings) {
    const Bounds box = air::box_of(air);
    if (!overlap(source.position.bounds(), box)) {
        findings.error(path + ".position",
                       fmt::format("is outside the box of air, which runs from {} to {}; move the source, or change "
                                   "the air's center or size (with a larger cell, if the grid grows too much)",
                                   text_of(box.low), text_of(box.high)));
    }
    const double radius = source.radius.bounds().high.x;
    if (radius == 0) {
        findings.warn(path + ".radius", fmt::format("is 0, so the source does nothing; use at least {:g}", air.cell));
    } else if (radius < air::least_source_cells * air.cell) {
        findings.warn(path + ".radius",
                      fmt::format("is too small for the grid, and will act as {:g}; use a cell of at most {:g}",
                                  air::least_source_cells * air.cell, tidy(radius)));
    }
    if (!source.velocity && is_zero(source.heat) && is_zero(source.expansion)) {
        findings.warn(path, "does nothing to the air; give it a velocity, a heat or an expansion");
    }
    if (!source.velocity) return;
    const Bounds velocities = source.velocity->bounds();
    const double speed = largest(glm::max(-velocities.low, velocities.high)) * source.strength.bounds().high.x;
    const double needed_steps = speed / (air.cell * air::most_cells_per_substep * air::most_substeps);
    if (needed_steps > setup.steps_per_second) {
        findings.warn(path + ".velocity",
                      fmt::format("is too fast for the grid, so the air will run in slow motion; use a larger cell, "
                                  "or a steps_per_second of at least {:.0f}",
                                  std::ceil(needed_steps)));
    }
}

void check_tube(const Air& air, const Collider& collider, const std::string& path, Findings& findings) {
    const auto& tube = std::get<Tube>(collider.geometry);
    const Pose pose = Course(collider.motion).at(0);
    Bounds bounds;
    for (const Vec3& point : tube.path) bounds.grow(pose.to_world(point));
    const double width = 2 * tube.radius * portable::cos_turns(0.5 / static_cast<double>(tube.sides));
    if (width >= fewest_cells_across_tube * air.cell || !overlap(bounds.padded(tube.radius), air::box_of(air))) return;
    findings.warn(path + ".radius",
                  fmt::format("makes a tube {:.2f} cells wide, and air needs {:g} to flow through it; give the air a "
                              "cell of at most {:g}, or widen the tube",
                              width / air.cell, fewest_cells_across_tube, tidy(width / fewest_cells_across_tube)));
}

}  // namespace

double air_cells(const Setup& setup) {
    double cells = 0;
    for (const Force& force : setup.forces) {
        if (const Air* air = air::air_in(force)) cells += stored_cells(air->size, air->cell);
    }
    return cells;
}

void check_air(const Setup& setup, Findings& findings) {
    const auto boxes = static_cast<double>(std::ranges::count_if(setup.forces, air::air_in));
    const double cell_budget = air_cells(setup) > air::most_cells ? air::most_cells / boxes : air::most_cells;

    for (size_t index = 0; index < setup.forces.size(); ++index) {
        const Air* air = air::air_in(setup.forces[index]);
        if (air == nullptr) continue;
        const std::string path = fmt::format("forces[{}]", index);
        check_grid(*air, cell_budget, path, findings);
        for (size_t k = 0; k < air->sources.size(); ++k) {
            check_source(setup, *air, air->sources[k], fmt::format("{}.sources[{}]", path, k), findings);
        }
        for (const Collider* collider : air::colliders_of(setup, *air)) {
            const std::string place = fmt::format("colliders[{}]", collider - setup.colliders.data());
            if (!collider->motion.is_still()) {
                findings.warn(place + ".motion",
                              fmt::format("makes the collider no wall to the air of {}: it stops particles, but the "
                                          "air flows through it. To stir the air, move a source along with it",
                                          path));
            } else if (std::holds_alternative<Tube>(collider->geometry)) {
                check_tube(*air, *collider, place, findings);
            }
        }
    }
}

}  // namespace plume
