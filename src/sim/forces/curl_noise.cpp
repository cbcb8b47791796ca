#include "sim/forces/curl_noise.h"

#include <cassert>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <span>

#include "core/portable_math.h"

#define HWY_TARGET_INCLUDE "sim/forces/curl_noise.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The waves added up at a vector of places.
template <bool with_potential>
struct WaveSum {
    Floats3 position;
    Floats3 velocity;
    Floats3 potential;

    HWY_INLINE explicit WaveSum(const Floats3& at) : position(at), velocity(all3(Vec3(0.0))), potential(velocity) {}

    /// In place of a sine, a wave is two parabolas: t(1/2 - |t|) for t from -1/2 to 1/2.
    HWY_INLINE void add(const CurlNoise::Wave& wave, float phase) {
        const Floats turns = dot(position, all3(wave.turns_per_metre)) + all(phase);
        const Floats t = turns - hn::Round(turns);
        const Floats distance = hn::Abs(t);
        velocity = velocity + all3(wave.velocity) * (t * (all(0.5F) - distance));
        if constexpr (with_potential) {
            const Floats thrice_the_integral = t * t * (all(0.75F) - distance) - all(1.0F / 32);
            potential = potential + all3(wave.potential) * thrice_the_integral;
        }
    }

    HWY_INLINE void write(Columns& velocities, Columns* potentials, size_t row) const {
        store(velocity, velocities, row);
        if constexpr (with_potential) store(potential, *potentials, row);
    }
};

/// Two vectors at a time, which share the loads of each wave and fill each other's waits.
template <bool with_potential>
HWY_INLINE void sum_waves(std::span<const CurlNoise::Wave> waves, const float* phases, const Columns& positions,
                          size_t count, Columns& velocities, Columns* potentials) {
    static_assert(block_capacity % (2 * lanes) == 0);
    for (size_t row = 0; row < count; row += 2 * lanes) {
        WaveSum<with_potential> first{load(positions, row)};
        WaveSum<with_potential> second{load(positions, row + lanes)};
        for (size_t index = 0; index < waves.size(); ++index) {
            first.add(waves[index], phases[index]);
            second.add(waves[index], phases[index]);
        }
        first.write(velocities, potentials, row);
        second.write(velocities, potentials, row + lanes);
    }
}

void sample_waves(std::span<const CurlNoise::Wave> waves, const float* phases, const Columns& positions, size_t count,
                  Columns& velocities, Columns* potentials) {
    velocities.set_uniform(false);
    if (potentials == nullptr) return sum_waves<false>(waves, phases, positions, count, velocities, potentials);
    potentials->set_uniform(false);
    sum_waves<true>(waves, phases, positions, count, velocities, potentials);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(sample_waves);

constexpr double mean_square_of_wave = 1.0 / 480;

Vec3 turned_about(const Vec3& axis, double turns) {
    const Vec3 tangent = tangent_to(axis);
    return tangent * portable::cos_turns(turns) + glm::cross(axis, tangent) * portable::sin_turns(turns);
}

Vec3 at_height(const Vec3& pole, double height, double turns) {
    return pole * height + turned_about(pole, turns) * std::sqrt(1 - height * height);
}

/// Of a few directions across `heading`, the one along which the earlier waves blow least. So few waves would
/// otherwise favour an axis.
Vec3 least_used_across(const Vec3& heading, const glm::dmat3& used, RandomKey key) {
    const auto use_of = [&](const Vec3& direction) { return glm::dot(direction, used * direction); };
    Vec3 best = turned_about(heading, key.unit());
    for (int attempt = 1; attempt < 4; ++attempt) {
        const Vec3 candidate = turned_about(heading, (key / attempt).unit());
        if (use_of(candidate) < use_of(best)) best = candidate;
    }
    return best;
}

void add_octave(const CurlNoise::Spectrum& spectrum, double eddy_size, double speed, RandomKey key,
                std::vector<CurlNoise::Wave>& waves) {
    constexpr int count = CurlNoise::waves_per_octave;
    constexpr double golden_turn = 0.6180339887498949;
    const Vec3 pole = at_height({0, 1, 0}, (key / "tilt").unit(), (key / "turn").unit());
    const double amplitude = speed / std::sqrt(count * mean_square_of_wave);
    glm::dmat3 used(0.0);
    for (int index = 0; index < count; ++index) {
        const RandomKey own = key / index;
        const Vec3 heading = at_height(pole, (index + 0.5) / count, index * golden_turn);
        const Vec3 blows = least_used_across(heading, used, own / "blows");
        used += glm::outerProduct(blows, blows);
        // An eddy is half a wave. The stride of 3 spreads the lengths over the octave, unrelated to the headings.
        const double share_of_octave = (index * 3 % count + (own / "length").unit()) / count;
        const double turns_per_metre = portable::pow(2, share_of_octave - 0.5) / (2 * eddy_size);
        const double own_speed = spectrum.churn_speed * speed * (index % 2 == 0 ? 1 : -1) * (0.3 + own.unit());
        waves.push_back({heading * turns_per_metre, blows * amplitude,
                         glm::cross(blows, heading) * (amplitude / (3 * turns_per_metre)), (own / "phase").unit(),
                         (own_speed - glm::dot(heading, spectrum.drift)) * turns_per_metre});
    }
}

}  // namespace

CurlNoise::CurlNoise(const Spectrum& spectrum, RandomKey key) {
    assert(spectrum.octaves <= most_octaves);
    double energy = 0;
    for (int octave = 0; octave < spectrum.octaves; ++octave) energy += portable::pow(spectrum.roughness, 2 * octave);
    for (int octave = 0; octave < spectrum.octaves; ++octave) {
        add_octave(spectrum, std::ldexp(spectrum.eddy_size, -octave),
                   portable::pow(spectrum.roughness, octave) / std::sqrt(energy), key / octave, waves_);
    }
}

void CurlNoise::sample(const Columns& positions, size_t count, double time, Columns& velocity,
                       Columns* potential) const {
    // Wrapped in double precision, so that the swirls are as smooth after an hour as at the start.
    std::array<float, size_t{most_octaves} * waves_per_octave> phases{};
    for (size_t index = 0; index < waves_.size(); ++index) {
        const double turns = waves_[index].first_phase + waves_[index].turns_per_second * time;
        phases[index] = static_cast<float>(turns - std::floor(turns));
    }
    HWY_DYNAMIC_DISPATCH(sample_waves)(waves_, phases.data(), positions, count, velocity, potential);
}

}  // namespace plume
#endif
