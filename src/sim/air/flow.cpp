#include "sim/air/flow.h"

#include <cmath>

#include "core/portable_math.h"
#include "sim/air/acceleration.h"
#include "sim/air/limits.h"

#define HWY_TARGET_INCLUDE "sim/air/flow.cpp"
#include "sim/air/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

float highest_speed(const float* velocity, float wind, Run run) {
    Floats highest = all(0);
    for (size_t i = run.begin; i < run.end; i += lanes) {
        highest = hn::Max(highest, hn::Abs(load(velocity + i) + all(wind)));
    }
    return hn::GetLane(hn::MaxOfLanes(float_tag, highest));
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {

HWY_EXPORT(highest_speed);

Flow::Flow(const Air& air, const Grid& grid)
    : grid_(grid),
      cooling_(air.cooling),
      vorticity_(air.vorticity),
      friction_(air.friction),
      sources_(air.sources.begin(), air.sources.end()),
      advection_(grid),
      projection_(grid),
      velocity_(grid),
      cargo_(grid),
      spare_(grid),
      outflow_(grid),
      fastest_in_run_(grid.run_count()) {}

void Flow::advance(double time, double seconds, const Vec3& wind) {
    for (int taken = 0; taken < most_substeps; ++taken) {
        const Vec3 speeds = fastest(wind);
        double pace = largest(speeds);
        for (const Source& source : sources_) pace = std::max(pace, source.pace(time + seconds / 2, grid_.cell()));
        const double parts = std::max(1.0, std::ceil(pace * seconds / (most_cells_per_substep * grid_.cell())));
        const double part = seconds / parts;
        substep(time + part / 2, part, wind, speeds);
        if (parts == 1) return;
        time += part;
        seconds -= part;
    }
}

/// The grid's resolution, the axis order of the next advection, then the fields.
std::vector<float> Flow::memory() const {
    const glm::vec3 counts(grid_.counts());
    std::vector<float> memory{counts.x, counts.y, counts.z, advection_.backwards ? 1.F : 0.F};
    memory.reserve(memory.size() + lasting_layers(*this).size() * grid_.size());
    for (const Layer* layer : lasting_layers(*this))
        memory.insert(memory.end(), layer->data(), layer->data() + grid_.size());
    return memory;
}

void Flow::recall(std::span<const float> memory) {
    if (Cell(memory[0], memory[1], memory[2]) != grid_.counts()) return;
    advection_.backwards = memory[3] != 0;
    memory = memory.subspan(4);
    for (Layer* layer : lasting_layers(*this)) {
        std::ranges::copy(memory.first(grid_.size()), layer->data());
        memory = memory.subspan(grid_.size());
    }
}

Vec3 Flow::fastest(const Vec3& wind) {
    grid_.for_runs([&](Run run) {
        for (int axis = 0; axis < 3; ++axis) {
            fastest_in_run_[run.number][axis] =
                HWY_DYNAMIC_DISPATCH(highest_speed)(velocity_[axis].data(), static_cast<float>(wind[axis]), run);
        }
    });
    Vec3 speeds(0.0);
    for (const Vec3& in_run : fastest_in_run_) speeds = glm::max(speeds, in_run);
    return speeds;
}

void Flow::substep(double middle, double seconds, const Vec3& wind, const Vec3& speeds) {
    // Vorticity confinement is a positive feedback, and in a long step it would outgrow advection's dissipation.
    constexpr double most_confinement = 0.25;
    const Impulses impulses{.seconds = static_cast<float>(seconds),
                            .confinement = static_cast<float>(std::min(vorticity_ * seconds, most_confinement)),
                            .friction = static_cast<float>(friction_ * seconds / grid_.cell()),
                            .heat_kept = static_cast<float>(portable::exp(-cooling_ * seconds)),
                            .wind = wind};

    projection_.anticipate(velocity_, cargo_.velocity);
    advection_.carry(velocity_, wind, speeds, seconds, cargo_, spare_);
    accelerate(grid_, impulses, cargo_, spare_, velocity_);
    for (const Source& source : sources_) source.stir(grid_, middle, wind, cargo_, outflow_);
    projection_.project(cargo_.velocity, outflow_, velocity_);
    for (const Source& source : sources_) source.clear(grid_, middle, outflow_);
}

}  // namespace plume::air
#endif
