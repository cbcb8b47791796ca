#include "sim/forces/turbulence.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/air/shelter.h"
#include "sim/forces/curl_noise.h"
#include "sim/setup.h"
#include "sim/track.h"

#define HWY_TARGET_INCLUDE "sim/forces/turbulence.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Replaces `values` by `core_values` for the particles in the core: those whose random number is below `fraction`.
void choose_core(Column& values, const Column& core_values, const Column& shares, float fraction, size_t count) {
    const auto choose = [=](Floats outer, Floats core, Floats share)
                            HWY_ATTR { return hn::IfThenElse(share < all(fraction), core, outer); };
    map(values, count, choose, values, core_values, shares);
}

/// With S = level × ramp, curl(Sψ) = S curl ψ + ∇S × ψ. Scaling the potential and not the velocity keeps the field
/// divergence-free, so smoke does not bunch where the level changes (Bridson, Hourihan and Nordenstam 2007).
void scale_potential(const Column& level, const Column& level_slope, const Column& ramp, const Columns& ramp_gradient,
                     const Columns& potential, size_t count, Columns& velocity) {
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

HWY_EXPORT(choose_core);
HWY_EXPORT(scale_potential);

/// The level and the steady wind of one list of keys, as splines over height.
struct Profile {
    ColumnSpline level;
    ColumnSpline wind;
    bool varies;
    float first_level;
    glm::bvec3 blows{false};

    explicit Profile(const std::vector<TurbulenceKey>& keys)
        : level(through(keys, &TurbulenceKey::level)),
          wind(through(keys, &TurbulenceKey::wind)),
          varies(keys.size() > 1),
          first_level(static_cast<float>(keys[0].level)) {
        for (const TurbulenceKey& key : keys) blows = blows || glm::notEqual(key.wind, Vec3(0.0));
    }

    void level_at(const Column& heights, size_t count, Column& levels, Column& slopes) const {
        if (varies) return level.evaluate(0, heights, count, levels, &slopes);
        levels.fill(first_level);
        slopes.fill(0);
    }

    template <class Member>
    static Spline through(const std::vector<TurbulenceKey>& keys, Member member) {
        std::vector<Key> points;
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

CurlNoise::Spectrum spectrum_of(const Turbulence& turbulence, const Setup& setup) {
    const auto key_count = static_cast<double>(turbulence.keys.size());
    double mean_level = 0;
    Vec3 flow(0.0);
    for (const TurbulenceKey& key : turbulence.keys) {
        mean_level += key.level / key_count;
        flow += key.wind / key_count;
    }
    for (const Force& force : setup.forces) {
        if (const auto* wind = std::get_if<Wind>(&force.kind))
            flow += wind->velocity * force.strength.bounds().center();
    }
    return {turbulence.eddy_size,          static_cast<int>(turbulence.octaves), turbulence.roughness,
            turbulence.churn * mean_level, turbulence.drift.value_or(flow),      setup.clock().period()};
}

class TurbulenceActor final : public Actor {
public:
    TurbulenceActor(const Turbulence& turbulence, const Surroundings& surroundings)
        : noise_(spectrum_of(turbulence, surroundings.setup), surroundings.key),
          outer_(turbulence.keys),
          core_(core_keys(turbulence)),
          core_fraction_(static_cast<float>(turbulence.core.fraction)),
          shelter_(Shelter::of(surroundings.setup, turbulence.eddy_size / 2)) {}

    void act(const Stride& stride, const Column& strength, Pushes& pushes) const override {
        static thread_local Scratch scratch;
        // Not keyed by the force, so that the same particles are the core of every turbulence.
        if (has_core()) (stride.batch.dice() / "core").roll(scratch.shares);
        swirl(stride, scratch);
        add_scaled(pushes.air, strength, scratch.velocity, stride.batch.count());
        if (!glm::any(outer_.blows || core_.blows)) return;
        blow(stride, scratch);
        add_scaled(pushes.air, strength, scratch.velocity, stride.batch.count());
    }

private:
    struct Scratch {
        Column shares, level, slope, core_value, core_slope, ramp;
        Columns velocity, potential, ramp_gradient;
    };

    bool has_core() const { return core_fraction_ > 0; }

    void take_core(Column& values, const Column& core_values, const Scratch& scratch, size_t count) const {
        if (has_core()) HWY_DYNAMIC_DISPATCH(choose_core)(values, core_values, scratch.shares, core_fraction_, count);
    }

    void swirl(const Stride& stride, Scratch& scratch) const {
        const size_t count = stride.batch.count();
        outer_.level_at(stride.midway[1], count, scratch.level, scratch.slope);
        if (has_core()) core_.level_at(stride.midway[1], count, scratch.core_value, scratch.core_slope);
        take_core(scratch.level, scratch.core_value, scratch, count);
        if (!outer_.varies && !core_.varies && !shelter_) {
            noise_.sample(stride.midway, count, stride.time, scratch.velocity, nullptr);
            for (Column& axis : scratch.velocity) multiply(axis, scratch.level, count);
            return;
        }
        take_core(scratch.slope, scratch.core_slope, scratch, count);
        scratch.ramp.fill(1);
        scratch.ramp_gradient.fill(Vec3(0.0));
        if (shelter_) shelter_->sample(stride.midway, count, scratch.ramp, scratch.ramp_gradient);
        noise_.sample(stride.midway, count, stride.time, scratch.velocity, &scratch.potential);
        const auto scale = HWY_DYNAMIC_DISPATCH(scale_potential);
        scale(scratch.level, scratch.slope, scratch.ramp, scratch.ramp_gradient, scratch.potential, count,
              scratch.velocity);
    }

    void blow(const Stride& stride, Scratch& scratch) const {
        const size_t count = stride.batch.count();
        scratch.velocity.fill(Vec3(0.0));
        for (int axis = 0; axis < 3; ++axis) {
            if (!outer_.blows[axis] && !core_.blows[axis]) continue;
            outer_.wind.evaluate(axis, stride.midway[1], count, scratch.velocity[axis]);
            if (has_core()) core_.wind.evaluate(axis, stride.midway[1], count, scratch.core_value);
            take_core(scratch.velocity[axis], scratch.core_value, scratch, count);
        }
    }

    CurlNoise noise_;
    Profile outer_;
    Profile core_;
    float core_fraction_;
    std::unique_ptr<Shelter> shelter_;
};

void check_heights(const std::vector<TurbulenceKey>& keys, std::string_view path, Findings& findings) {
    for (size_t index = 1; index < keys.size(); ++index) {
        if (keys[index].height > keys[index - 1].height) continue;
        findings.error(fmt::format("{}[{}].height", path, index),
                       fmt::format("is {}, but heights must rise strictly; make it more than the {} before it",
                                   keys[index].height, keys[index - 1].height));
    }
}

}  // namespace

void Turbulence::check(Findings& findings) const {
    check_heights(keys, "keys", findings);
    check_heights(core.keys, "core.keys", findings);
}

std::unique_ptr<Actor> Turbulence::start(const Surroundings& surroundings) const {
    return std::make_unique<TurbulenceActor>(*this, surroundings);
}

}  // namespace plume
#endif
