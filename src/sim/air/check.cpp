#include "sim/air/check.h"

#include <fmt/core.h>

#include <cmath>

#include "core/math/portable_math.h"
#include "geometry/bvh.h"
#include "sim/air/environment.h"
#include "sim/air/grid/grid_layout.h"
#include "sim/air/limits.h"
#include "sim/air/sources/shape_distance.h"
#include "sim/air/sources/source_size.h"
#include "sim/air/sources/swept_spheres.h"
#include "sim/simulation_setup.h"

namespace plume {
namespace {

constexpr double min_cells_across_tube = 3;
constexpr double min_cells_across_box = 4;
constexpr double min_particle_dilution = 0.05;

std::string format_position(const Vec3& vector) {
    return fmt::format("[{:g}, {:g}, {:g}]", vector.x, vector.y, vector.z);
}

/// For suggested cell sizes: readable, and never too large.
double round_down_to_two_digits(double value) {
    const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
    return std::floor(value / unit + 1e-9) * unit;
}

/// Includes ghost cells and padding, which dominate in a very flat box.
double stored_cells(const Vec3& size, double cell) {
    const Vec3 resolution = air::GridLayout::resolution_for(size, cell);
    return std::ceil((resolution.x + 2) / max_lanes) * max_lanes * (resolution.y + 2) * (resolution.z + 5);
}

double smallest_cell_within(const Air& air, double cells) {
    double cell = air.cell;
    while (stored_cells(air.size, round_down_to_two_digits(cell)) > cells) cell *= 1.02;
    return round_down_to_two_digits(cell);
}

bool is_zero(const NumberValue& value) {
    return value.bounds().min.x == 0 && value.bounds().max.x == 0;
}

void check_grid(const Air& air, double cell_budget, const std::string& path, Diagnostics& diagnostics) {
    constexpr double fast_cell_count = 3e5;
    const Vec3 resolution = air::GridLayout::resolution_for(air.size, air.cell);
    const double cells = stored_cells(air.size, air.cell);
    const double thinnest = -max_component(-air.size);
    if (cells > cell_budget) {
        diagnostics.error(
            path + ".cell",
            fmt::format("makes a grid of {:.0f}×{:.0f}×{:.0f} cells, which needs {:.1f} GB of memory; the "
                        "limit is {:.3g} GB. Use a cell of at least {:g} ({:g} is quick), or a smaller size",
                        resolution.x, resolution.y, resolution.z, cells * air::bytes_per_cell / 1e9,
                        cell_budget * air::bytes_per_cell / 1e9, smallest_cell_within(air, cell_budget),
                        smallest_cell_within(air, std::min(fast_cell_count, cell_budget))));
    } else if (thinnest < (min_cells_across_box - 1e-6) * air.cell) {
        diagnostics.warn(
            path + ".cell",
            fmt::format("leaves the box under {:g} cells thick, so the air will hardly move; use a cell of "
                        "at most {:g}, or a larger size",
                        min_cells_across_box, round_down_to_two_digits(thinnest / min_cells_across_box)));
    }
}

void check_source_position(const SimulationSetup& setup, const Air& air, const AirSource& source,
                           const std::string& path, Diagnostics& diagnostics) {
    const Bounds box = air::box_of(air);
    const std::string extent = fmt::format("runs from {} to {}", format_position(box.min), format_position(box.max));
    const char* change_box = "change the air's center or size (with a larger cell, if the grid grows too much)";
    if (!source.shape && !source.attach.frame) {
        if (boxes_overlap(source.position.bounds(), box)) return;
        return diagnostics.error(
            path + ".position",
            fmt::format("is outside the box of air, which {}; move the source, or {}", extent, change_box));
    }
    const Bounds bounds = air::source_bounds(setup, source);
    const std::string where =
        fmt::format("runs from {} to {}", format_position(bounds.min), format_position(bounds.max));
    if (!boxes_overlap(bounds, box)) {
        diagnostics.error(
            path + (source.shape ? ".shape" : ".attach"),
            fmt::format("{}, outside the box of air, which {}; move the source, or {}", where, extent, change_box));
    } else if (const bool is_still = source.shape && source.position.is_constant() && source.rotation.is_constant() &&
                                     !source.attach.moves();
               is_still && max_component(bounds.size() - box.size()) > 0.5 * max_component(box.size())) {
        diagnostics.warn(path + ".shape",
                         fmt::format("{}, and most of it is outside the box of air, which {}; shrink it, or {}", where,
                                     extent, change_box));
    }
}

void check_source_size(const Air& air, const AirSource& source, const std::string& path, Diagnostics& diagnostics) {
    if (source.shape) {
        const double extent = max_component(air::shape_bounds(*source.shape).size());
        if (extent >= air.cell || std::holds_alternative<PointShape>(*source.shape)) return;
        return diagnostics.warn(
            path + ".shape",
            fmt::format(
                "is {:.3g} m across, less than a cell, and will act as a point; enlarge it, or use a smaller cell",
                extent));
    }
    const double radius = source.radius.bounds().max.x;
    const double spacing = air.volume ? air.cell / static_cast<double>(air.volume->subdivide) : air.cell;
    if (radius == 0) {
        diagnostics.warn(path + ".radius",
                         fmt::format("is 0, so the source does nothing; use at least {:g}", air.cell));
    } else if (source.particles && air::SweptSpheres::dilution(radius, spacing) < min_particle_dilution) {
        diagnostics.warn(path + ".radius", fmt::format("is too small for the grid, which thins what the particles give "
                                                       "to under {:g}%; use about {:.2g}, or a smaller cell",
                                                       100 * min_particle_dilution, spacing));
    } else if (!source.particles && radius < air::min_source_radius_cells * air.cell) {
        diagnostics.warn(path + ".radius",
                         fmt::format("is too small for the grid, and will act as {:g}; use a cell of at most {:g}",
                                     air::min_source_radius_cells * air.cell, round_down_to_two_digits(radius)));
    }
}

void check_source_effect(const Air& air, const AirSource& source, const std::string& path, Diagnostics& diagnostics) {
    const bool has_gas = !is_zero(source.fuel) || !is_zero(source.smoke);
    if (has_gas && !air.volume) {
        diagnostics.error(path + (is_zero(source.fuel) ? ".smoke" : ".fuel"),
                          R"(needs a volume to hold it; give the air "volume": {})");
    }
    if (source.color && is_zero(source.smoke)) {
        diagnostics.warn(path + ".color",
                         "is that of the source's `smoke`, and it has none; soot takes the volume's `color`, and "
                         "flames its `flame_color`");
    }
    if (source.rotation != VectorValue() && !source.shape)
        diagnostics.warn(path + ".rotation", "does nothing without a `shape`; it does not turn the `velocity`");
    if (!has_gas && !source.velocity && source.inherit == 0 && is_zero(source.heat) && is_zero(source.expansion)) {
        diagnostics.warn(path, fmt::format("does nothing to the air; give it {}a velocity, a heat or an expansion",
                                           air.volume ? "fuel, smoke, " : ""));
    }
}

void check_source(const SimulationSetup& setup, const Air& air, const AirSource& source, const std::string& path,
                  Diagnostics& diagnostics) {
    if (!source.particles) check_source_position(setup, air, source, path, diagnostics);
    check_source_size(air, source, path, diagnostics);
    check_source_effect(air, source, path, diagnostics);
    if (!source.velocity) return;
    const Bounds velocities = source.velocity->bounds();
    const double speed = max_component(glm::max(-velocities.min, velocities.max)) * source.strength.bounds().max.x;
    const double needed_steps =
        speed / (air.cell * air::max_cells_per_substep(air.volume.has_value()) * air::max_substeps);
    if (needed_steps > setup.steps_per_second) {
        diagnostics.warn(path + ".velocity",
                         fmt::format("is too fast for the grid, so the air will run in slow motion; use a larger cell, "
                                     "or a steps_per_second of at least {:.0f}",
                                     std::ceil(needed_steps)));
    }
}

void check_tube(const Air& air, const Collider& collider, const std::string& path, Diagnostics& diagnostics) {
    const auto& tube = std::get<Tube>(collider.geometry);
    if (tube.caps) return;  // a solid, such as a pillar: no air is meant to flow through it
    const Pose pose = AnimatedTransform(collider.motion).at(0);
    Bounds bounds;
    for (const Vec3& point : tube.path) bounds.grow(pose.to_world(point));
    const double width = 2 * tube.radius * portable::cos_turns(0.5 / static_cast<double>(tube.sides));
    if (width >= min_cells_across_tube * air.cell || !boxes_overlap(bounds.padded(tube.radius), air::box_of(air)))
        return;
    diagnostics.warn(
        path + ".radius",
        fmt::format("makes a tube {:.2f} cells wide, and air needs {:g} to flow through it; give the air a "
                    "cell of at most {:g}, or widen the tube. If it is meant to be solid, give it `caps`",
                    width / air.cell, min_cells_across_tube, round_down_to_two_digits(width / min_cells_across_tube)));
}

}  // namespace

double air_cell_count(const SimulationSetup& setup) {
    double cells = 0;
    for (const Force& force : setup.forces) {
        if (const Air* air = air::as_air(force)) cells += stored_cells(air->size, air->cell);
    }
    return cells;
}

void check_air(const SimulationSetup& setup, Diagnostics& diagnostics) {
    const auto boxes = static_cast<double>(std::ranges::count_if(setup.forces, air::as_air));
    const double cell_budget = air_cell_count(setup) > air::max_cells ? air::max_cells / boxes : air::max_cells;

    for (size_t index = 0; index < setup.forces.size(); ++index) {
        const Air* air = air::as_air(setup.forces[index]);
        if (air == nullptr) continue;
        const std::string path = fmt::format("forces[{}]", index);
        check_grid(*air, cell_budget, path, diagnostics);
        for (size_t k = 0; k < air->sources.size(); ++k) {
            check_source(setup, *air, air->sources[k], fmt::format("{}.sources[{}]", path, k), diagnostics);
        }
        for (const Collider* collider : air::colliders_of(setup, *air)) {
            const std::string collider_path = fmt::format("colliders[{}]", collider - setup.colliders.data());
            if (std::holds_alternative<Tube>(collider->geometry))
                check_tube(*air, *collider, collider_path, diagnostics);
        }
    }
}

}  // namespace plume
