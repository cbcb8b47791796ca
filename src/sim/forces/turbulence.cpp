#include "sim/forces/turbulence.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/air/boundary_ramp.h"
#include "sim/air/environment.h"
#include "sim/forces/curl_noise.h"
#include "sim/particles/value_evaluator.h"
#include "sim/simulation_setup.h"

#define HWY_TARGET_INCLUDE "sim/forces/turbulence.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Replaces `values` by `core_values` for the particles in the core: those whose random number is below `fraction`.
void select_core(Column& values, const Column& core_values, const Column& core_randoms, float fraction, size_t count) {
    const auto select = [=](Floats outer, Floats core, Floats random)
                            HWY_ATTR { return hn::IfThenElse(random < broadcast(fraction), core, outer); };
    map_rows(values, count, select, values, core_values, core_randoms);
}

/// With S = level × ramp, curl(Sψ) = S curl ψ + ∇S × ψ. Scaling the potential and not the velocity keeps the field
/// divergence-free, so smoke does not bunch where the level changes (Bridson, Hourihan and Nordenstam 2007).
void scale_potential(const Column& level, const Column& level_slope, const Column& ramp, const Column3& ramp_gradient,
                     const Column3& potential, size_t count, Column3& velocity) {
    for (size_t row = 0; row < count; row += lanes) {
        Floats3 gradient = load(ramp_gradient, row) * load(level, row);
        gradient.y = gradient.y + load(level_slope, row) * load(ramp, row);
        store(load(velocity, row) * (load(level, row) * load(ramp, row)) + cross(gradient, load(potential, row)),
              velocity, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(select_core);
HWY_EXPORT(scale_potential);

/// The level and the steady wind of one list of keys, as splines over height.
struct HeightProfile {
    ColumnSpline level;
    ColumnSpline wind;
    bool level_varies;
    float first_level;
    glm::bvec3 has_wind{false};

    explicit HeightProfile(const std::vector<TurbulenceKey>& keys)
        : level(spline_through(keys, &TurbulenceKey::level)),
          wind(spline_through(keys, &TurbulenceKey::wind)),
          level_varies(keys.size() > 1),
          first_level(static_cast<float>(keys[0].level)) {
        for (const TurbulenceKey& key : keys) has_wind = has_wind || glm::notEqual(key.wind, Vec3(0.0));
    }

    void level_at(const Column& heights, size_t count, Column& levels, Column& slopes) const {
        if (level_varies) return level.evaluate(0, heights, count, levels, &slopes);
        levels.fill(first_level);
        slopes.fill(0);
    }

    template <class Member>
    static Spline spline_through(const std::vector<TurbulenceKey>& keys, Member member) {
        std::vector<CurveKey> points;
        points.reserve(keys.size());
        for (const TurbulenceKey& key : keys) points.push_back({key.height, Vec3(key.*member)});
        return {points, Interpolation::smooth};
    }
};

std::vector<TurbulenceKey> core_keys(const Turbulence& turbulence) {
    if (!turbulence.core.keys.empty()) return turbulence.core.keys;
    std::vector<TurbulenceKey> keys = turbulence.keys;
    for (TurbulenceKey& key : keys) key.level *= turbulence.core.factor;
    return keys;
}

/// Whether both act on one emitter, or on the gas of one `volume`.
bool share_a_receiver(const SimulationSetup& setup, const EmitterFilter& first, const EmitterFilter& second) {
    const auto is_shared = [&](const auto& named) { return first.includes(named.name) && second.includes(named.name); };
    return std::ranges::any_of(setup.emitters, is_shared) || std::ranges::any_of(setup.forces, [&](const Force& force) {
               return air::has_volume(force) && is_shared(force);
           });
}

CurlNoise::Spectrum spectrum_of(const Turbulence& turbulence, const ForceContext& context) {
    const SimulationSetup& setup = context.setup;
    const auto key_count = static_cast<double>(turbulence.keys.size());
    double mean_level = 0;
    Vec3 mean_wind(0.0);
    for (const TurbulenceKey& key : turbulence.keys) {
        mean_level += key.level / key_count;
        mean_wind += key.wind / key_count;
    }
    for (const Force& force : setup.forces) {
        const auto* wind = std::get_if<Wind>(&force.kind);
        if (wind == nullptr || !share_a_receiver(setup, force.affects, context.affects)) continue;
        mean_wind += wind->velocity * force.strength.bounds().center();
    }
    return {turbulence.eddy_size,          static_cast<int>(turbulence.octaves), turbulence.roughness,
            turbulence.churn * mean_level, turbulence.drift.value_or(mean_wind), setup.clock().period()};
}

class TurbulenceField final : public ForceField {
public:
    TurbulenceField(const Turbulence& turbulence, const ForceContext& context)
        : noise_(spectrum_of(turbulence, context), context.key),
          outer_(turbulence.keys),
          core_(core_keys(turbulence)),
          core_fraction_(static_cast<float>(turbulence.core.fraction)),
          emitter_count_(context.setup.emitters.size()),
          boundary_ramps_(BoundaryRamp::for_emitters(context.setup, context.affects, turbulence.eddy_size / 2)) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        static thread_local Scratch scratch;
        // Not keyed by the force, so that the same particles are the core of every turbulence.
        if (has_core()) (input.batch.rng() / "core").uniform(scratch.core_randoms);
        if (input.emitter >= emitter_count_) scratch.core_randoms.fill(1);  // gas has no core
        sample_noise(input, scratch);
        add_scaled(accumulator.air_velocity, strength, scratch.velocity, input.batch.count());
        if (!glm::any(outer_.has_wind || core_.has_wind)) return;
        sample_steady_wind(input, scratch);
        add_scaled(accumulator.air_velocity, strength, scratch.velocity, input.batch.count());
    }

private:
    struct Scratch {
        Column core_randoms, level, slope, core_value, core_slope, ramp;
        Column3 velocity, potential, ramp_gradient;
    };

    bool has_core() const { return core_fraction_ > 0; }

    void override_for_core(Column& values, const Column& core_values, const Scratch& scratch, size_t count) const {
        if (has_core())
            HWY_DYNAMIC_DISPATCH(select_core)(values, core_values, scratch.core_randoms, core_fraction_, count);
    }

    void sample_noise(const ForceInput& input, Scratch& scratch) const {
        const size_t count = input.batch.count();
        const BoundaryRamp* boundary_ramp = boundary_ramps_[input.emitter].get();
        outer_.level_at(input.midpoints[1], count, scratch.level, scratch.slope);
        if (has_core()) core_.level_at(input.midpoints[1], count, scratch.core_value, scratch.core_slope);
        override_for_core(scratch.level, scratch.core_value, scratch, count);
        if (!outer_.level_varies && !core_.level_varies && boundary_ramp == nullptr) {
            noise_.sample(input.midpoints, count, input.time, scratch.velocity, nullptr);
            for (Column& axis : scratch.velocity) multiply(axis, scratch.level, count);
            return;
        }
        override_for_core(scratch.slope, scratch.core_slope, scratch, count);
        scratch.ramp.fill(1);
        scratch.ramp_gradient.fill(Vec3(0.0));
        if (boundary_ramp != nullptr)
            boundary_ramp->sample(input.midpoints, count, scratch.ramp, scratch.ramp_gradient);
        noise_.sample(input.midpoints, count, input.time, scratch.velocity, &scratch.potential);
        const auto scale = HWY_DYNAMIC_DISPATCH(scale_potential);
        scale(scratch.level, scratch.slope, scratch.ramp, scratch.ramp_gradient, scratch.potential, count,
              scratch.velocity);
    }

    void sample_steady_wind(const ForceInput& input, Scratch& scratch) const {
        const size_t count = input.batch.count();
        scratch.velocity.fill(Vec3(0.0));
        for (int axis = 0; axis < 3; ++axis) {
            if (!outer_.has_wind[axis] && !core_.has_wind[axis]) continue;
            outer_.wind.evaluate(axis, input.midpoints[1], count, scratch.velocity[axis]);
            if (has_core()) core_.wind.evaluate(axis, input.midpoints[1], count, scratch.core_value);
            override_for_core(scratch.velocity[axis], scratch.core_value, scratch, count);
        }
    }

    CurlNoise noise_;
    HeightProfile outer_;
    HeightProfile core_;
    float core_fraction_;
    size_t emitter_count_;
    std::vector<std::shared_ptr<const BoundaryRamp>> boundary_ramps_;  ///< By `ForceInput::emitter`.
};

void check_heights(const std::vector<TurbulenceKey>& keys, std::string_view path, Diagnostics& diagnostics) {
    for (size_t index = 1; index < keys.size(); ++index) {
        if (keys[index].height > keys[index - 1].height) continue;
        diagnostics.error(fmt::format("{}[{}].height", path, index),
                          fmt::format("is {}, but heights must rise strictly; make it more than the {} before it",
                                      keys[index].height, keys[index - 1].height));
    }
}

}  // namespace

void Turbulence::check(Diagnostics& diagnostics) const {
    check_heights(keys, "keys", diagnostics);
    check_heights(core.keys, "core.keys", diagnostics);
}

std::unique_ptr<ForceField> Turbulence::create_field(const ForceContext& context) const {
    return std::make_unique<TurbulenceField>(*this, context);
}

}  // namespace plume
#endif
