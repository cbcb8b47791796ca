#include "sim/air/solver/fluid_solver.h"

#include <cmath>

#include "core/math/portable_math.h"
#include "sim/air/limits.h"
#include "sim/air/solver/body_forces.h"

#define HWY_TARGET_INCLUDE "sim/air/solver/fluid_solver.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

float max_abs_velocity(const float* velocity, float wind, IndexRange range) {
    Floats max_speed = broadcast(0);
    for (size_t i = range.begin; i < range.end; i += lanes) {
        max_speed = hn::Max(max_speed, hn::Abs(load(velocity + i) + broadcast(wind)));
    }
    return hn::GetLane(hn::MaxOfLanes(float_tag, max_speed));
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {

HWY_EXPORT(max_abs_velocity);

FluidSolver::FluidSolver(const Air& air, const MacGrid& grid, CarriedMedium* medium)
    : grid_(grid),
      medium_(medium),
      cooling_(air.cooling),
      vorticity_(air.vorticity),
      friction_(air.friction),
      sources_(air.sources.begin(), air.sources.end()),
      advection_(grid),
      projection_(grid),
      velocity_(grid),
      fields_(grid),
      scratch_(grid),
      target_divergence_(grid),
      range_max_speeds_(grid.range_count()) {}

void FluidSolver::advance(double time, double seconds, const Vec3& wind) {
    const double max_distance = max_cells_per_substep * grid_.cell_size();
    const double shortest_for_sweep = seconds / max_substeps;
    for (int cfl_limited = 0; cfl_limited < max_substeps;) {
        const Vec3 speeds = max_speeds(wind);
        double speed = max_component(speeds);
        double travel = 0;
        for (const SourceState& source : sources_) {
            speed = std::max(speed, source.estimated_speed(time + seconds / 2, grid_.cell_size()));
            travel = std::max(travel, source.travel(time, seconds));
        }
        const double for_cfl = std::max(1.0, std::ceil(speed * seconds / max_distance));
        // All of a substep's sweep starts to act at once, so a long one would leave a staircase. That is a matter of
        // accuracy and not of stability, so these substeps never make the air run in slow motion.
        const double for_sweep = std::min(std::ceil(travel / max_distance), std::round(seconds / shortest_for_sweep));
        if (for_cfl >= for_sweep) ++cfl_limited;
        const double substeps = std::max(for_cfl, for_sweep);
        const double substep_seconds = seconds / substeps;
        substep(time, substep_seconds, wind, speeds);
        if (substeps == 1) return;
        time += substep_seconds;
        seconds -= substep_seconds;
    }
}

/// The grid's resolution, the axis order of the next advection, then the fields.
std::vector<float> FluidSolver::save_state() const {
    const glm::vec3 counts(grid_.resolution());
    std::vector<float> state{counts.x, counts.y, counts.z, advection_.reverse_axes ? 1.F : 0.F};
    state.reserve(state.size() + persistent_fields(*this).size() * grid_.size());
    for (const ScalarField* field : persistent_fields(*this))
        state.insert(state.end(), field->data(), field->data() + grid_.size());
    return state;
}

void FluidSolver::restore_state(std::span<const float> state) {
    if (CellCoord(state[0], state[1], state[2]) != grid_.resolution()) return;
    advection_.reverse_axes = state[3] != 0;
    state = state.subspan(4);
    for (ScalarField* field : persistent_fields(*this)) {
        std::ranges::copy(state.first(grid_.size()), field->data());
        state = state.subspan(grid_.size());
    }
}

Vec3 FluidSolver::max_speeds(const Vec3& wind) {
    grid_.parallel_for_ranges([&](IndexRange range) {
        for (int axis = 0; axis < 3; ++axis) {
            range_max_speeds_[range.ordinal][axis] =
                HWY_DYNAMIC_DISPATCH(max_abs_velocity)(velocity_[axis].data(), static_cast<float>(wind[axis]), range);
        }
    });
    Vec3 speeds(0.0);
    for (const Vec3& range_speeds : range_max_speeds_) speeds = glm::max(speeds, range_speeds);
    return speeds;
}

void FluidSolver::substep(double time, double seconds, const Vec3& wind, const Vec3& speeds) {
    // Vorticity confinement is a positive feedback, and in a long step it would outgrow advection's dissipation.
    constexpr double max_confinement = 0.25;
    const SubstepForces forces{.seconds = static_cast<float>(seconds),
                               .confinement = static_cast<float>(std::min(vorticity_ * seconds, max_confinement)),
                               .friction = static_cast<float>(friction_ * seconds / grid_.cell_size()),
                               .heat_decay = static_cast<float>(portable::exp(-cooling_ * seconds)),
                               .wind = wind};

    if (medium_ != nullptr) medium_->advect(velocity_, wind, time, seconds);
    projection_.apply_mean_pressure(velocity_, fields_.velocity);
    advection_.advect(velocity_, wind, speeds, seconds, fields_, scratch_);
    apply_body_forces(grid_, forces, fields_, scratch_, velocity_);
    if (medium_ != nullptr) medium_->react(time, seconds, fields_.velocity, target_divergence_);
    for (SourceState& source : sources_) {
        source.plan_sweep(time, seconds, grid_.cell_size());
        source.inject(grid_, wind, fields_, target_divergence_);
    }
    projection_.project(fields_.velocity, target_divergence_, velocity_);
    for (const SourceState& source : sources_) source.clear_divergence(grid_, target_divergence_);
    if (medium_ == nullptr) return;
    for (const CellBox& box : medium_->occupied_cells()) {
        grid_.for_each_cell(box.low, box.high, [&](const CellCoord&, size_t index) { target_divergence_[index] = 0; });
    }
}

}  // namespace plume::air
#endif
