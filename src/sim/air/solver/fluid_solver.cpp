#include "sim/air/solver/fluid_solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/math/portable_math.h"
#include "sim/air/limits.h"
#include "sim/air/solver/body_forces.h"
#include "sim/air/solver/viscosity.h"

#define HWY_TARGET_INCLUDE "sim/air/solver/fluid_solver.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// Returns the largest component of velocity + wind, and that of the velocity on open faces. Marks the cells in which
/// the latter is above each of two thresholds.
glm::vec2 find_max_speeds(const ActiveRegion& region, const VectorField& velocity, glm::vec3 wind, glm::vec2 thresholds,
                          std::array<uint16_t, 2>* fast_cells, GroupRange range) {
    const auto faces = velocity.const_pointers();
    Floats max_absolute = broadcast(0);
    Floats max_relative = broadcast(0);
    for (size_t group = 0; group < range.starts.size(); ++group) {
        std::array<uint16_t, 2> bits{};
        for (size_t offset = 0; offset < group_size; offset += lanes) {
            const size_t i = range.starts[group] + offset;
            const Uints flags = load(region.flags() + i);
            Floats relative = broadcast(0);
            PLUME_EACH_AXIS
            for (int axis = 0; axis < 3; ++axis) {
                const Floats component = load(faces[axis] + i);
                max_absolute = hn::Max(max_absolute, hn::Abs(component + broadcast(wind[axis])));
                relative = hn::Max(relative, zero_unless(flags, flag::open_face(axis), hn::Abs(component)));
            }
            max_relative = hn::Max(max_relative, relative);
            for (int k = 0; k < 2; ++k) bits[k] |= mask_bits(relative > broadcast(thresholds[k])) << offset;
        }
        fast_cells[range.first + group] = bits;
    }
    return {hn::GetLane(hn::MaxOfLanes(float_tag, max_absolute)), hn::GetLane(hn::MaxOfLanes(float_tag, max_relative))};
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(find_max_speeds);

constexpr int cg_iterations_with_medium = 2;
/// Air that is slower than this fraction of the fastest, and carries nothing, may leave the active region.
constexpr float negligible_speed_fraction = 0.08F;

/// The region grows at once for air that is faster than this fraction.
constexpr float urgent_speed_fraction = 0.4F;
/// In units of `SubstepForces::confinement`.
constexpr double max_deferred_confinement = 0.1;

bool gives_heat(const AirSource& source) {
    const Bounds heat = source.heat.bounds();
    return heat.min.x != 0 || heat.max.x != 0;
}

/// The resolution, the axis order of the next advection, and the peak speed.
constexpr size_t solver_header_size = 5;

}  // namespace

FluidSolver::FluidSolver(const Air& air, const MacGrid& grid, CarriedMedium* medium, MovingWalls* moving_walls)
    : grid_(grid),
      medium_(medium),
      moving_walls_(moving_walls),
      has_heat_(std::ranges::any_of(air.sources, gives_heat)),
      cooling_(air.cooling),
      vorticity_(air.vorticity),
      friction_(air.friction),
      sources_(air.sources.begin(), air.sources.end()),
      region_(grid, medium != nullptr ? ActiveRegion::Kind::sparse : ActiveRegion::Kind::dense),
      advection_(region_),
      projection_(region_, medium != nullptr ? cg_iterations_with_medium : PressureProjection::max_iterations),
      velocity_(grid),
      fields_(grid),
      scratch_(grid),
      target_divergence_(grid) {}

void FluidSolver::advance(double time, double seconds, const Vec3& wind) {
    const double cell_size = grid_.cell_size();
    const double max_distance = max_cells_per_substep(medium_ != nullptr) * cell_size;
    const double step_seconds = seconds;
    const double max_wall_speed = max_wall_substeps * cell_size / seconds;
    double unforced_seconds = 0;
    for (int cfl_limited = 0; cfl_limited < max_substeps;) {
        double speed = measure_speed(wind);
        double travel = 0;
        for (const SourceState& source : sources_) {
            speed = std::max(speed, source.estimated_speed(time + seconds / 2, cell_size));
            travel = std::max(travel, source.travel(time, seconds));
        }
        const double wall_travel = moving_walls_ != nullptr ? moving_walls_->travel(time, seconds) : 0;
        const double for_cfl = std::max(1.0, std::ceil(speed * seconds / max_distance));
        // A moving source acts along its whole path in a substep at once, so a long path leaves a staircase. Extra
        // substeps for sources and walls are for accuracy, not stability, and do not count towards `max_substeps`.
        const double remaining_fraction = seconds / step_seconds;
        const double for_sweep = std::max(
            std::min(std::ceil(travel / max_distance), std::round(remaining_fraction * max_substeps)),
            std::min(std::ceil(wall_travel / cell_size - 1e-6), std::round(remaining_fraction * max_wall_substeps)));
        if (for_cfl >= for_sweep) ++cfl_limited;
        const double substeps = std::max(for_cfl, for_sweep);
        const double substep_seconds = seconds / substeps;
        // Confinement and friction are weak, so with a medium they act once for several substeps.
        unforced_seconds += substep_seconds;
        const bool forces_due =
            medium_ == nullptr || substeps == 1 || vorticity_ * unforced_seconds > max_deferred_confinement;
        substep({time, substep_seconds, forces_due ? std::exchange(unforced_seconds, 0) : 0, wind, max_wall_speed});
        if (substeps == 1) return;
        time += substep_seconds;
        seconds -= substep_seconds;
    }
}

/// The header, the moving walls, the region, then the fields in it.
std::vector<float> FluidSolver::save_state() const {
    const glm::vec3 counts(grid_.resolution());
    std::vector<float> state{counts.x, counts.y, counts.z, advection_.reverse_axes ? 1.F : 0.F, peak_speed_};
    if (moving_walls_ != nullptr) moving_walls_->save_state(state);
    state.resize(solver_header_size + MovingWalls::state_size);
    region_.save_state(state);
    state.reserve(state.size() + persistent_fields(*this).size() * region_.groups().starts.size() * group_size);
    for (const ScalarField* field : persistent_fields(*this)) {
        for (const uint32_t start : region_.groups().starts)
            state.insert(state.end(), field->data() + start, field->data() + start + group_size);
    }
    return state;
}

void FluidSolver::restore_state(std::span<const float> state) {
    if (CellCoord(state[0], state[1], state[2]) != grid_.resolution()) return;
    advection_.reverse_axes = state[3] != 0;
    peak_speed_ = state[4];
    if (moving_walls_ != nullptr) moving_walls_->restore_state(state.subspan(solver_header_size));
    state = region_.restore_state(state.subspan(solver_header_size + MovingWalls::state_size));
    follow_region();
    for (ScalarField* field : persistent_fields(*this)) {
        for (const uint32_t start : region_.groups().starts) {
            std::ranges::copy(state.first(group_size), field->data() + start);
            state = state.subspan(group_size);
        }
    }
}

double FluidSolver::measure_speed(const Vec3& wind) {
    const GroupList& groups = region_.groups();
    range_speeds_.resize(groups.range_count());
    fast_cells_.resize(groups.starts.size());
    groups.parallel_for_ranges([&](GroupRange range) {
        range_speeds_[range.ordinal] = HWY_DYNAMIC_DISPATCH(find_max_speeds)(
            region_, velocity_, wind, glm::vec2(negligible_speed_fraction, urgent_speed_fraction) * peak_speed_,
            fast_cells_.data(), range);
    });
    for (size_t group = 0; region_.is_sparse() && group < groups.starts.size(); ++group) {
        const auto [moving, fast] = fast_cells_[group];
        if (moving != 0) region_.cover_cells(groups.starts[group], moving, fast);
    }
    glm::vec2 speeds(max_component(glm::abs(wind)), 0);
    for (const glm::vec2& range_speeds : range_speeds_) speeds = glm::max(speeds, range_speeds);
    peak_speed_ = speeds[1];
    return speeds[0];
}

void FluidSolver::substep(const Substep& step) {
    const double time = step.time;
    const double seconds = step.seconds;
    const Vec3& wind = step.wind;
    // Vorticity confinement is a positive feedback, and in a long step it would outgrow advection's dissipation.
    constexpr double max_confinement = 0.25;
    const SubstepForces forces{
        .seconds = static_cast<float>(seconds),
        .confinement = static_cast<float>(std::min(vorticity_ * step.forced_seconds, max_confinement)),
        .friction = static_cast<float>(friction_ * step.forced_seconds / grid_.cell_size()),
        .heat_decay = static_cast<float>(portable::exp(-cooling_ * seconds)),
        .wind = wind,
        .has_heat = has_heat_};
    const bool walls_move = moving_walls_ != nullptr;

    if (medium_ != nullptr) medium_->advect(velocity_, wind, time, seconds);
    projection_.apply_mean_pressure(velocity_, fields_.velocity);
    advection_.advect(velocity_, wind, seconds, has_heat_, fields_, scratch_);
    apply_body_forces(region_, forces, walls_move ? moving_walls_->cells() : std::span<const MovingWalls::Cell>(),
                      fields_, scratch_, velocity_);
    if (walls_move) move_walls(step);

    // Fields must stay zero outside the region, so it has to cover all that is written here.
    if (medium_ != nullptr) {
        apply_viscosity(region_, medium_->viscosity() * seconds / (grid_.cell_size() * grid_.cell_size()),
                        fields_.velocity, scratch_.velocity);
        medium_->react(time, seconds, fields_.velocity, target_divergence_);
        for (const CellBox& box : medium_->occupied_cells()) region_.cover(box);
        region_.cover_walls_facing(wind);
    }
    for (SourceState& source : sources_) {
        source.plan_sweep(time, seconds, grid_.cell_size());
        source.inject(grid_, wind, fields_, target_divergence_);
        for (const CellBox& box : source.written_cells()) region_.cover(box);
    }
    if (region_.update(walls_move ? moving_walls_->changed_boxes() : std::span<const CellBox>())) follow_region();

    const WallVelocities walls{wind, walls_move ? moving_walls_->faces() : std::span<const MovingWalls::Face>()};
    projection_.project(fields_.velocity, target_divergence_, walls, velocity_, scratch_.velocity);
    if (medium_ != nullptr) return region_.groups().clear_in(target_divergence_.data());
    for (const SourceState& source : sources_) source.clear_divergence(grid_, target_divergence_);
}

void FluidSolver::move_walls(const Substep& step) {
    moving_walls_->move(step.time, step.seconds, step.max_wall_speed);
    // A cell that a wall has passed takes its new neighbour's heat and pressure, so that neither leaks through.
    ScalarField& pressure = projection_.mean_pressure();
    for (const auto& [index, neighbour] : moving_walls_->swept_cells()) {
        if (!region_.has(index, flag::inside)) continue;
        pressure[index] = pressure[neighbour];
        fields_.heat[index] = fields_.heat[neighbour];
    }
    for (const MovingWalls::Face& face : moving_walls_->faces()) {
        if (face.velocity == static_cast<float>(step.wind[face.axis])) continue;
        region_.cover_cells(face.index / group_size * group_size, 0, 1U << face.index % group_size);
    }
}

void FluidSolver::follow_region() {
    const GroupList& dropped = region_.dropped_groups();
    for (VectorField* field : {&velocity_, &fields_.velocity, &scratch_.velocity}) {
        for (ScalarField& component : *field) dropped.clear_in(component.data());
    }
    for (ScalarField* field : {&fields_.heat, &scratch_.heat, &projection_.mean_pressure()})
        dropped.clear_in(field->data());
    advection_.update_links();
    projection_.rebuild();
}

}  // namespace plume::air
#endif
