#include "sim/forces/curl_noise.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "core/math/portable_math.h"

#define HWY_TARGET_INCLUDE "sim/forces/curl_noise.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

constexpr hn::ScalableTag<int16_t> int16_tag;
using Int16s = hn::Vec<decltype(int16_tag)>;
constexpr size_t int16_lanes = hn::MaxLanes(int16_tag);
using Int16Column = std::array<int16_t, block_capacity>;

HWY_INLINE Int16s broadcast_int16(CurlNoise::Int16Pair number) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(int16_tag, static_cast<int16_t>(number));
#else
    return hn::BitCast(int16_tag, broadcast_uint(number));
#endif
}

/// Converts positions to 16-bit fixed point, in which 65536 is one spatial period.
HWY_INLINE void wrap_to_period(const Column& positions, size_t count, float periods_per_metre, Int16Column& wrapped) {
    const hn::Rebind<int16_t, decltype(int_tag)> half_tag;
    for (size_t row = 0; row < count; row += lanes) {
        const Floats periods = load(positions, row) * broadcast(periods_per_metre);
        const Ints fixed_point = hn::NearestInt((periods - hn::Round(periods)) * broadcast(65536));
        hn::Store(hn::DemoteTo(half_tag, fixed_point), half_tag, &wrapped[row]);
    }
}

HWY_INLINE void int16_to_float(const Int16Column& sums, size_t count, float scale, Column& values) {
    const hn::Rebind<int16_t, decltype(int_tag)> half_tag;
    values.set_uniform(false);
    for (size_t row = 0; row < count; row += lanes) {
        store(hn::ConvertTo(float_tag, hn::PromoteTo(int_tag, hn::Load(half_tag, &sums[row]))) * broadcast(scale),
              values, row);
    }
}

struct alignas(64) NoiseScratch {
    std::array<Int16Column, 3> positions, velocity, potential;
};

/// Three fixed-point vectors that stay in registers over an octave.
struct Int16Vec3 {
    Int16s x, y, z;

    HWY_INLINE Int16Vec3(const std::array<Int16Column, 3>& columns, size_t row)
        : x(hn::Load(int16_tag, &columns[0][row])),
          y(hn::Load(int16_tag, &columns[1][row])),
          z(hn::Load(int16_tag, &columns[2][row])) {}

    HWY_INLINE void add(const std::array<CurlNoise::Int16Pair, 3>& vector, Int16s amplitude) {
        x = x + hn::MulFixedPoint15(amplitude, broadcast_int16(vector[0]));
        y = y + hn::MulFixedPoint15(amplitude, broadcast_int16(vector[1]));
        z = z + hn::MulFixedPoint15(amplitude, broadcast_int16(vector[2]));
    }
    HWY_INLINE void store_to(std::array<Int16Column, 3>& columns, size_t row) const {
        hn::Store(x, int16_tag, &columns[0][row]);
        hn::Store(y, int16_tag, &columns[1][row]);
        hn::Store(z, int16_tag, &columns[2][row]);
    }
};

/// Approximates the sine by two parabolas: s(1 - |s|), where the phase s wraps around from -1 to 1.
template <bool with_potential>
HWY_INLINE void add_octave(const CurlNoise::Wave* waves, const CurlNoise::Int16Pair* phases, size_t count,
                           NoiseScratch& scratch) {
    const Int16s half = hn::Set(int16_tag, 0x4000);
    for (size_t row = 0; row < count; row += int16_lanes) {
        const Int16Vec3 position(scratch.positions, row);
        Int16Vec3 velocity(scratch.velocity, row);
        Int16Vec3 potential(scratch.potential, row);
#pragma GCC unroll 2
        for (int index = 0; index < CurlNoise::waves_per_octave; ++index) {
            const CurlNoise::Wave& wave = waves[index];
            const Int16s phase = (position.x * broadcast_int16(wave.wave_vector[0]) +
                                  position.y * broadcast_int16(wave.wave_vector[1])) +
                                 (position.z * broadcast_int16(wave.wave_vector[2]) + broadcast_int16(phases[index]));
            const Int16s complement = hn::Set(int16_tag, 0x7fff) - hn::Abs(phase);
            const Int16s wave_value = hn::MulFixedPoint15(phase, complement);
            velocity.add(wave.velocity, wave_value);
            // Three times the wave's integral.
            if constexpr (with_potential)
                potential.add(wave.potential, hn::MulFixedPoint15(half - complement, half + hn::Abs(wave_value)));
        }
        velocity.store_to(scratch.velocity, row);
        if constexpr (with_potential) potential.store_to(scratch.potential, row);
    }
}

void sample_waves(const CurlNoise::Waves& waves, const CurlNoise::Int16Pair* phases, const Column3& positions,
                  size_t count, Column3& velocity, Column3* potential) {
    NoiseScratch scratch{};
    for (size_t octave = 0; octave < waves.periods_per_metre.size(); ++octave) {
        for (int axis = 0; axis < 3; ++axis)
            wrap_to_period(positions[axis], count, waves.periods_per_metre[octave], scratch.positions[axis]);
        const size_t first = octave * CurlNoise::waves_per_octave;
        if (potential != nullptr) {
            add_octave<true>(&waves.all[first], phases + first, count, scratch);
        } else {
            add_octave<false>(&waves.all[first], phases + first, count, scratch);
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        int16_to_float(scratch.velocity[axis], count, waves.velocity_scale, velocity[axis]);
        if (potential != nullptr)
            int16_to_float(scratch.potential[axis], count, waves.potential_scale, (*potential)[axis]);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(sample_waves);

/// For a wave of amplitude 1.
constexpr double mean_square_of_wave = 8.0 / 15;
/// The maximum of s(1 - |s|), and of three times its integral.
constexpr double parabola_peak = 0.25;
/// With more, a 16-bit position would be coarser than a thousandth of a wavelength.
constexpr double eddies_per_period = 97;

Vec3 perpendicular_at_angle(const Vec3& axis, double turns) {
    const Vec3 tangent = tangent_to(axis);
    return tangent * portable::cos_turns(turns) + glm::cross(axis, tangent) * portable::sin_turns(turns);
}

/// The unit vector whose component along `pole` is `height`, at an azimuth of `turns`.
Vec3 point_on_sphere(const Vec3& pole, double height, double turns) {
    return pole * height + perpendicular_at_angle(pole, turns) * std::sqrt(1 - height * height);
}

/// Of a few random directions perpendicular to `propagation`, the one along which earlier waves contribute the least
/// variance. With so few waves, purely random directions would make the field anisotropic.
Vec3 least_used_perpendicular(const Vec3& propagation, const glm::dmat3& covariance, RandomKey key) {
    const auto variance_along = [&](const Vec3& direction) { return glm::dot(direction, covariance * direction); };
    Vec3 best = perpendicular_at_angle(propagation, key.unit());
    for (int attempt = 1; attempt < 4; ++attempt) {
        const Vec3 candidate = perpendicular_at_angle(propagation, (key / attempt).unit());
        if (variance_along(candidate) < variance_along(best)) best = candidate;
    }
    return best;
}

/// A wave before quantization to 16 bits. Its velocity and potential are amplitudes.
struct ExactWave {
    Vec3 wave_vector;
    Vec3 velocity;
    Vec3 potential;
    double initial_phase;
    double frequency;
};

/// Appends one octave's waves, whose directions form a Fibonacci spiral on a randomly tilted hemisphere.
void add_octave(const CurlNoise::Spectrum& spectrum, double eddy_size, double period, double speed, RandomKey key,
                std::vector<ExactWave>& waves) {
    constexpr int count = CurlNoise::waves_per_octave;
    constexpr double golden_angle = 0.6180339887498949;
    const Vec3 pole = point_on_sphere({0, 1, 0}, (key / "tilt").unit(), (key / "turn").unit());
    const double amplitude = speed / std::sqrt(count * mean_square_of_wave);
    glm::dmat3 covariance(0.0);
    for (int index = 0; index < count; ++index) {
        const RandomKey wave_key = key / index;
        // An eddy is half a wavelength. Wavelengths are stratified over the octave; the factor 3 decorrelates them
        // from the directions.
        const double octave_fraction = (index * 3 % count + (wave_key / "length").unit()) / count;
        const Vec3 turns = glm::round(point_on_sphere(pole, (index + 0.5) / count, index * golden_angle) *
                                      (period * portable::pow(2, octave_fraction - 0.5) / (2 * eddy_size)));
        const Vec3 propagation = glm::normalize(turns);
        const double wavenumber = glm::length(turns) / period;
        const Vec3 polarization = least_used_perpendicular(propagation, covariance, wave_key / "blows");
        covariance += glm::outerProduct(polarization, polarization);
        const double phase_speed = spectrum.churn_speed * speed * (index % 2 == 0 ? 1 : -1) * (0.3 + wave_key.unit());
        waves.push_back(
            {turns, polarization * amplitude, glm::cross(polarization, propagation) * (amplitude / (6 * wavenumber)),
             (wave_key / "phase").unit(), (phase_speed - glm::dot(propagation, spectrum.drift)) * wavenumber});
    }
}

CurlNoise::Int16Pair to_int16_pair(double number) {
    return static_cast<uint16_t>(std::lround(number)) * 0x10001U;
}

std::array<CurlNoise::Int16Pair, 3> to_int16_pair(const Vec3& vector) {
    return {to_int16_pair(vector.x), to_int16_pair(vector.y), to_int16_pair(vector.z)};
}

/// The smallest fixed-point scale at which neither one wave nor the sum of all can overflow.
double fixed_point_scale(const std::vector<ExactWave>& waves, Vec3 ExactWave::*peak) {
    Vec3 sum(0.0);
    double max_peak = 0;
    for (const ExactWave& wave : waves) {
        sum += glm::abs(wave.*peak);
        max_peak = std::max(max_peak, max_component(glm::abs(wave.*peak)));
    }
    return std::max(max_component(sum), max_peak / parabola_peak) / 32000;
}

}  // namespace

CurlNoise::CurlNoise(const Spectrum& spectrum, RandomKey key) {
    assert(spectrum.octaves <= max_octaves);
    double energy = 0;
    for (int octave = 0; octave < spectrum.octaves; ++octave) energy += portable::pow(spectrum.roughness, 2 * octave);
    std::vector<ExactWave> waves;
    for (int octave = 0; octave < spectrum.octaves; ++octave) {
        const double eddy_size = std::ldexp(spectrum.eddy_size, -octave);
        const double period = eddy_size * eddies_per_period * portable::pow(1.137, octave);
        waves_.periods_per_metre.push_back(static_cast<float>(1 / period));
        add_octave(spectrum, eddy_size, period, portable::pow(spectrum.roughness, octave) / std::sqrt(energy),
                   key / octave, waves);
    }
    for (ExactWave& wave : waves) {
        if (spectrum.period > 0) wave.frequency = std::round(wave.frequency * spectrum.period) / spectrum.period;
    }
    const double velocity_scale = fixed_point_scale(waves, &ExactWave::velocity);
    const double potential_scale = fixed_point_scale(waves, &ExactWave::potential);
    waves_.velocity_scale = static_cast<float>(velocity_scale);
    waves_.potential_scale = static_cast<float>(potential_scale);
    for (const ExactWave& wave : waves) {
        waves_.all.push_back(
            {to_int16_pair(wave.wave_vector), to_int16_pair(wave.velocity / (velocity_scale * parabola_peak)),
             to_int16_pair(wave.potential / (potential_scale * parabola_peak)), wave.initial_phase, wave.frequency});
    }
}

void CurlNoise::sample(const Column3& positions, size_t count, double time, Column3& velocity,
                       Column3* potential) const {
    // Phases are wrapped in double precision, so the motion is as smooth after an hour as at the start.
    std::array<Int16Pair, size_t{max_octaves} * waves_per_octave> phases{};
    for (size_t index = 0; index < waves_.all.size(); ++index) {
        const double turns = waves_.all[index].initial_phase + waves_.all[index].frequency * time;
        phases[index] = static_cast<uint16_t>(static_cast<int64_t>(65536 * std::clamp(turns, -1e13, 1e13))) * 0x10001U;
    }
    HWY_DYNAMIC_DISPATCH(sample_waves)(waves_, phases.data(), positions, count, velocity, potential);
}

}  // namespace plume
#endif
