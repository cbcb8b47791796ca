#include "sim/air/solver/source_state.h"

#include <algorithm>
#include <cmath>

#include "sim/air/grid/cell_tile.h"
#include "sim/air/limits.h"
#include "sim/air/sources/source_context.h"

namespace plume::air {

SourceState::SourceState(const AirSource& settings)
    : path_(settings),
      radius_(settings.radius),
      velocity_(settings.velocity.value_or(VectorValue())),
      heat_(settings.heat),
      expansion_(settings.expansion),
      strength_(settings.strength),
      inherit_(settings.inherit),
      sets_velocity_(settings.velocity || settings.inherit != 0),
      has_expansion_(settings.expansion != NumberValue(0)),
      is_sphere_(!settings.shape && !settings.particles) {}

void SourceState::bind(const AirSource& settings, const SourceContext& context, size_t source) {
    walls_ = context.walls();
    if (settings.particles) {
        particles_.emplace(settings, *context.particles(source), walls_);
    } else if (settings.shape && (sets_velocity_ || has_expansion_ || settings.heat != NumberValue(0))) {
        shapes_.assign(cell_centers + 1, SweptShape(context.shape(source)));
    }
}

double SourceState::estimated_speed(double time, double cell_size) const {
    if (particles_) return particles_->estimated_speed(time, cell_size);
    const double strength = strength_.at(time).x;
    const double radius = shapes_.empty() ? radius_.at(time).x : shapes_[0].half_thickness(0);
    const double jet_speed = max_component(glm::abs(velocity_at(time)));
    const double expansion_speed = std::abs(expansion_.at(time).x) * radius / 3;
    const double buoyant_speed = std::sqrt(std::abs(2 * strength * heat_.at(time).x) * cell_size);
    return std::max(strength * (jet_speed + expansion_speed), buoyant_speed);
}

void SourceState::plan_sweep(double time, double seconds, double cell_size) {
    substep_start_ = time;
    substep_seconds_ = seconds;
    if (!particles_) path_.plan_sweep(time, seconds, cell_size, sweep_);
}

template <class Visit>
void SourceState::for_each_in_shape(const MacGrid& grid, double time, int points, const Visit& visit) {
    const SampleGrid sample_grid =
        points == cell_centers ? SampleGrid::of_voxels(grid, 1) : SampleGrid::of_faces(grid, points);
    const Placement placement{path_.pose_at(time), 0, time};
    shapes_[points].update(sample_grid, {&placement, 1}, grid.cell_size() / 2, walls_, time);
    const auto cells_per_metre = static_cast<float>(1 / grid.cell_size());
    for (const SweptShape::SampledBrick& brick : shapes_[points].bricks()) {
        const CellBox box = written_.emplace_back(tile_cells(grid, brick.coord));
        grid.for_each_cell(box.low, box.high, [&](const CellCoord& cell, size_t index) {
            const float weight = 0.5F - brick.distance[Brick::offset_of(cell)] * cells_per_metre;
            if (weight > 0) visit(index, std::min(weight, 1.0F));
        });
    }
}

template <class Visit>
void SourceState::for_each_covered(const MacGrid& grid, double time, int points, const Visit& visit) {
    if (!shapes_.empty()) return for_each_in_shape(grid, time, points, visit);
    const double radius = radius_.at(time).x / grid.cell_size();
    if (!is_sphere_ || radius <= 0) return;
    Vec3 centre = grid.to_grid(path_.position_at(time));
    if (points != cell_centers) centre[points] += 0.5;
    // A soft edge one cell wide antialiases the sphere, and lets it move smoothly.
    const double outer = std::max(radius, min_source_radius_cells) + 0.5;
    CellBox box{grid.resolution(), CellCoord(-1)};
    grid.for_each_cell_in(Bounds{centre, centre}.padded(outer), [&](const CellCoord& cell, size_t index) {
        const double weight = outer - glm::distance(Vec3(cell), centre);
        if (weight <= 0) return;
        visit(index, static_cast<float>(std::min(weight, 1.0)));
        box = {glm::min(box.low, cell), glm::max(box.high, cell)};
    });
    if (box.high.x >= 0) written_.push_back(box);
}

void SourceState::inject(const MacGrid& grid, const Vec3& wind, AdvectedFields& fields,
                         ScalarField& target_divergence) {
    written_.clear();
    if (particles_) {
        particles_->inject(grid, substep_start_, substep_seconds_, wind, fields, target_divergence);
        for (const glm::ivec3& brick : particles_->written_bricks()) written_.push_back(tile_cells(grid, brick));
        return;
    }
    for (const SweepSample& sample : sweep_) {
        const double time = sample.time;
        const double strength = strength_.at(time).x;
        if (strength <= 0) continue;
        for (int axis = 0; sets_velocity_ && axis < 3; ++axis) {
            const auto target = static_cast<float>(strength * velocity_at(time)[axis] - wind[axis]);
            ScalarField& velocity = fields.velocity[axis];
            for_each_covered(grid, time, axis, [&](size_t index, float weight) {
                if (grid.has(index, flag::open_face(axis))) velocity[index] += (target - velocity[index]) * weight;
            });
        }
        const auto heat = static_cast<float>(strength * heat_.at(time).x);
        const auto divergence =
            static_cast<float>(strength * expansion_.at(time).x * grid.cell_size() * sample.fraction);
        if (heat == 0 && divergence == 0) continue;
        for_each_covered(grid, time, cell_centers, [&](size_t index, float weight) {
            // A hot source cools nothing, and a cold one warms nothing.
            if (heat > 0) fields.heat[index] = std::max(fields.heat[index], heat * weight);
            if (heat < 0) fields.heat[index] = std::min(fields.heat[index], heat * weight);
            target_divergence[index] += divergence * weight;
        });
    }
}

void SourceState::clear_divergence(const MacGrid& grid, ScalarField& target_divergence) const {
    if (!has_expansion_) return;
    for (const CellBox& box : written_) {
        grid.for_each_cell(box.low, box.high,
                           [&](const CellCoord& /*cell*/, size_t index) { target_divergence[index] = 0; });
    }
}

}  // namespace plume::air
