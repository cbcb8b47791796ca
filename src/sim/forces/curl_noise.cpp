#include "sim/forces/curl_noise.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "core/portable_math.h"

#define HWY_TARGET_INCLUDE "sim/forces/curl_noise.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

constexpr hn::ScalableTag<int16_t> short_tag;
using Shorts = hn::Vec<decltype(short_tag)>;
constexpr size_t short_lanes = hn::MaxLanes(short_tag);
using ShortColumn = std::array<int16_t, block_capacity>;

HWY_INLINE Shorts all_shorts(CurlNoise::Twice number) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(short_tag, static_cast<int16_t>(number));
#else
    return hn::BitCast(short_tag, all_words(number));
#endif
}

/// Converts positions to 16-bit fixed point, in which 65536 is one spatial period.
HWY_INLINE void wrap(const Column& places, size_t count, float periods_per_metre, ShortColumn& wrapped) {
    const hn::Rebind<int16_t, decltype(int_tag)> half_tag;
    for (size_t row = 0; row < count; row += lanes) {
        const Floats periods = load(places, row) * all(periods_per_metre);
        const Ints steps = hn::NearestInt((periods - hn::Round(periods)) * all(65536));
        hn::Store(hn::DemoteTo(half_tag, steps), half_tag, &wrapped[row]);
    }
}

HWY_INLINE void widen(const ShortColumn& sums, size_t count, float unit, Column& values) {
    const hn::Rebind<int16_t, decltype(int_tag)> half_tag;
    values.set_uniform(false);
    for (size_t row = 0; row < count; row += lanes) {
        store(hn::ConvertTo(float_tag, hn::PromoteTo(int_tag, hn::Load(half_tag, &sums[row]))) * all(unit), values,
              row);
    }
}

struct alignas(64) Workspace {
    std::array<ShortColumn, 3> places, velocity, potential;
};

/// Three fixed-point vectors that stay in registers over an octave.
struct ShortSums {
    Shorts x, y, z;

    HWY_INLINE ShortSums(const std::array<ShortColumn, 3>& columns, size_t row)
        : x(hn::Load(short_tag, &columns[0][row])),
          y(hn::Load(short_tag, &columns[1][row])),
          z(hn::Load(short_tag, &columns[2][row])) {}

    HWY_INLINE void add(const std::array<CurlNoise::Twice, 3>& vector, Shorts share) {
        x = x + hn::MulFixedPoint15(share, all_shorts(vector[0]));
        y = y + hn::MulFixedPoint15(share, all_shorts(vector[1]));
        z = z + hn::MulFixedPoint15(share, all_shorts(vector[2]));
    }
    HWY_INLINE void write(std::array<ShortColumn, 3>& columns, size_t row) const {
        hn::Store(x, short_tag, &columns[0][row]);
        hn::Store(y, short_tag, &columns[1][row]);
        hn::Store(z, short_tag, &columns[2][row]);
    }
};

/// Approximates the sine by two parabolas: s(1 - |s|), where the phase s wraps around from -1 to 1.
template <bool with_potential>
HWY_INLINE void add_octave(const CurlNoise::Wave* waves, const CurlNoise::Twice* phases, size_t count,
                           Workspace& work) {
    const Shorts half = hn::Set(short_tag, 0x4000);
    for (size_t row = 0; row < count; row += short_lanes) {
        const ShortSums place(work.places, row);
        ShortSums velocity(work.velocity, row);
        ShortSums potential(work.potential, row);
#pragma GCC unroll 2
        for (int index = 0; index < CurlNoise::waves_per_octave; ++index) {
            const CurlNoise::Wave& wave = waves[index];
            const Shorts phase = (place.x * all_shorts(wave.turns[0]) + place.y * all_shorts(wave.turns[1])) +
                                 (place.z * all_shorts(wave.turns[2]) + all_shorts(phases[index]));
            const Shorts rest = hn::Set(short_tag, 0x7fff) - hn::Abs(phase);
            const Shorts height = hn::MulFixedPoint15(phase, rest);
            velocity.add(wave.velocity, height);
            // Three times the wave's integral.
            if constexpr (with_potential)
                potential.add(wave.potential, hn::MulFixedPoint15(half - rest, half + hn::Abs(height)));
        }
        velocity.write(work.velocity, row);
        if constexpr (with_potential) potential.write(work.potential, row);
    }
}

void sample_waves(const CurlNoise::Waves& waves, const CurlNoise::Twice* phases, const Columns& positions, size_t count,
                  Columns& velocity, Columns* potential) {
    Workspace work{};
    for (size_t octave = 0; octave < waves.periods_per_metre.size(); ++octave) {
        for (int axis = 0; axis < 3; ++axis)
            wrap(positions[axis], count, waves.periods_per_metre[octave], work.places[axis]);
        const size_t first = octave * CurlNoise::waves_per_octave;
        if (potential != nullptr) {
            add_octave<true>(&waves.all[first], phases + first, count, work);
        } else {
            add_octave<false>(&waves.all[first], phases + first, count, work);
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        widen(work.velocity[axis], count, waves.velocity_unit, velocity[axis]);
        if (potential != nullptr) widen(work.potential[axis], count, waves.potential_unit, (*potential)[axis]);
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
constexpr double crest_share = 0.25;
/// With more, a 16-bit position would be coarser than a thousandth of a wavelength.
constexpr double eddies_per_period = 97;

Vec3 turned_about(const Vec3& axis, double turns) {
    const Vec3 tangent = tangent_to(axis);
    return tangent * portable::cos_turns(turns) + glm::cross(axis, tangent) * portable::sin_turns(turns);
}

/// The unit vector whose component along `pole` is `height`, at an azimuth of `turns`.
Vec3 at_height(const Vec3& pole, double height, double turns) {
    return pole * height + turned_about(pole, turns) * std::sqrt(1 - height * height);
}

/// Of a few random directions perpendicular to `propagation`, the one along which earlier waves contribute the least
/// variance. With so few waves, purely random directions would make the field anisotropic.
Vec3 least_used_across(const Vec3& heading, const glm::dmat3& used, RandomKey key) {
    const auto use_of = [&](const Vec3& direction) { return glm::dot(direction, used * direction); };
    Vec3 best = turned_about(heading, key.unit());
    for (int attempt = 1; attempt < 4; ++attempt) {
        const Vec3 candidate = turned_about(heading, (key / attempt).unit());
        if (use_of(candidate) < use_of(best)) best = candidate;
    }
    return best;
}

/// A wave before quantization to 16 bits. Its velocity and potential are amplitudes.
struct ExactWave {
    Vec3 turns;
    Vec3 velocity;
    Vec3 potential;
    double first_phase;
    double turns_per_second;
};

/// Appends one octave's waves, whose directions form a Fibonacci spiral on a randomly tilted hemisphere.
void add_octave(const CurlNoise::Spectrum& spectrum, double eddy_size, double period, double speed, RandomKey key,
                std::vector<ExactWave>& waves) {
    constexpr int count = CurlNoise::waves_per_octave;
    constexpr double golden_turn = 0.6180339887498949;
    const Vec3 pole = at_height({0, 1, 0}, (key / "tilt").unit(), (key / "turn").unit());
    const double amplitude = speed / std::sqrt(count * mean_square_of_wave);
    glm::dmat3 used(0.0);
    for (int index = 0; index < count; ++index) {
        const RandomKey own = key / index;
        // An eddy is half a wavelength. Wavelengths are stratified over the octave; the factor 3 decorrelates them
        // from the directions.
        const double share_of_octave = (index * 3 % count + (own / "length").unit()) / count;
        const Vec3 turns = glm::round(at_height(pole, (index + 0.5) / count, index * golden_turn) *
                                      (period * portable::pow(2, share_of_octave - 0.5) / (2 * eddy_size)));
        const Vec3 heading = glm::normalize(turns);
        const double turns_per_metre = glm::length(turns) / period;
        const Vec3 blows = least_used_across(heading, used, own / "blows");
        used += glm::outerProduct(blows, blows);
        const double own_speed = spectrum.churn_speed * speed * (index % 2 == 0 ? 1 : -1) * (0.3 + own.unit());
        waves.push_back({turns, blows * amplitude, glm::cross(blows, heading) * (amplitude / (6 * turns_per_metre)),
                         (own / "phase").unit(), (own_speed - glm::dot(heading, spectrum.drift)) * turns_per_metre});
    }
}

CurlNoise::Twice twice(double number) {
    return static_cast<uint16_t>(std::lround(number)) * 0x10001U;
}

std::array<CurlNoise::Twice, 3> twice(const Vec3& vector) {
    return {twice(vector.x), twice(vector.y), twice(vector.z)};
}

/// The smallest fixed-point scale at which neither one wave nor the sum of all can overflow.
double unit_for(const std::vector<ExactWave>& waves, Vec3 ExactWave::*crest) {
    Vec3 sum(0.0);
    double most = 0;
    for (const ExactWave& wave : waves) {
        sum += glm::abs(wave.*crest);
        most = std::max(most, largest(glm::abs(wave.*crest)));
    }
    return std::max(largest(sum), most / crest_share) / 32000;
}

}  // namespace

CurlNoise::CurlNoise(const Spectrum& spectrum, RandomKey key) {
    assert(spectrum.octaves <= most_octaves);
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
        if (spectrum.period > 0)
            wave.turns_per_second = std::round(wave.turns_per_second * spectrum.period) / spectrum.period;
    }
    const double velocity_unit = unit_for(waves, &ExactWave::velocity);
    const double potential_unit = unit_for(waves, &ExactWave::potential);
    waves_.velocity_unit = static_cast<float>(velocity_unit);
    waves_.potential_unit = static_cast<float>(potential_unit);
    for (const ExactWave& wave : waves) {
        waves_.all.push_back({twice(wave.turns), twice(wave.velocity / (velocity_unit * crest_share)),
                              twice(wave.potential / (potential_unit * crest_share)), wave.first_phase,
                              wave.turns_per_second});
    }
}

void CurlNoise::sample(const Columns& positions, size_t count, double time, Columns& velocity,
                       Columns* potential) const {
    // Phases are wrapped in double precision, so the motion is as smooth after an hour as at the start.
    std::array<Twice, size_t{most_octaves} * waves_per_octave> phases{};
    for (size_t index = 0; index < waves_.all.size(); ++index) {
        const double turns = waves_.all[index].first_phase + waves_.all[index].turns_per_second * time;
        phases[index] = static_cast<uint16_t>(static_cast<int64_t>(65536 * std::clamp(turns, -1e13, 1e13))) * 0x10001U;
    }
    HWY_DYNAMIC_DISPATCH(sample_waves)(waves_, phases.data(), positions, count, velocity, potential);
}

}  // namespace plume
#endif
