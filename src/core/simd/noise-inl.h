/// Animated value noise for SIMD kernels. Include it after core/simd/lanes-inl.h.

#include <cmath>
#include <cstdint>

#if defined(PLUME_CORE_SIMD_NOISE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_CORE_SIMD_NOISE_INL
#undef PLUME_CORE_SIMD_NOISE_INL
#else
#define PLUME_CORE_SIMD_NOISE_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Smooth noise from -1 to 1, with features about one unit wide. Each lattice point oscillates with a hashed phase and
/// frequency, so time costs no fourth dimension, and the variance does not pulse as it does in a cross-fade.
class AnimatedNoise {
public:
    /// As `time` grows by 1, the average lattice point swings from one extreme to the other.
    AnimatedNoise(uint32_t seed, double time)
        : seed_(seed),
          // A phase is a fraction of 2^32, so it wraps exactly however long the run is.
          clock_(static_cast<uint32_t>(std::llround(std::fmod(time / (2 * mean_frequency), 1.0) * 0x1p32))) {}

    /// One octave, with a standard deviation of about 0.45. Coordinates must be within ±2^31.
    HWY_INLINE Floats at(const Floats3& point) const {
        const Axis x = split(point.x, 0x8da6b343);
        const Axis y = split(point.y, 0xd8163841);
        const Axis z = split(point.z, 0xcb1ab31f);
        const Uints seed = broadcast_uint(seed_);
        return mix(bilinear(x, y, z.low + seed), bilinear(x, y, z.high + seed), z.weight);
    }

    /// Two octaves, with a standard deviation of about 0.33. Both are rotated, so that no lattice plane lies along the
    /// caller's axes.
    HWY_INLINE Floats fractal_at(const Floats3& point) const {
        const Floats3 coarse = rotated(point);
        const Floats3 fine = rotated(coarse) * broadcast(2.03F) + broadcast3(glm::vec3(17.3F));
        return mix(at(coarse), at(fine), broadcast(1.0F / 3));
    }

private:
    /// Frequencies are whole numbers from 256 to 511.
    static constexpr double mean_frequency = 384;

    /// The hashed lattice coordinates on both sides of a point, and the weight of the higher one.
    struct Axis {
        Uints low, high;
        Floats weight;
    };

    static HWY_INLINE Floats3 rotated(const Floats3& point) {
        return {dot(point, broadcast3(glm::vec3(0.36F, 0.48F, -0.8F))),
                point.y * broadcast(0.6F) - point.x * broadcast(0.8F),
                dot(point, broadcast3(glm::vec3(0.48F, 0.64F, 0.6F)))};
    }

    static HWY_INLINE Axis split(Floats coordinate, uint32_t multiplier) {
        const Floats whole = hn::Floor(coordinate);
        const Floats fraction = coordinate - whole;
        const Uints low = hn::BitCast(uint_tag, hn::ConvertTo(int_tag, whole)) * broadcast_uint(multiplier);
        return {low, low + broadcast_uint(multiplier), fraction * fraction * polynomial(fraction, 3.0F, -2.0F)};
    }

    /// A sine made of two parabolas, from -1/4 to 1/4.
    HWY_INLINE Floats wave(Uints corner) const {
        Uints hash = hn::Xor(corner, hn::ShiftRight<16>(corner)) * broadcast_uint(0x7feb352d);
        hash = hn::Xor(hash, hn::ShiftRight<15>(hash)) * broadcast_uint(0x846ca68b);
        const Uints frequency = hn::Or(hn::And(hash, broadcast_uint(255)), broadcast_uint(256));
        const Ints phase = hn::BitCast(int_tag, hash + frequency * broadcast_uint(clock_));
        const Floats x = hn::ConvertTo(float_tag, phase) * broadcast(0x1p-31F);
        return x - x * hn::Abs(x);
    }

    HWY_INLINE Floats bilinear(const Axis& x, const Axis& y, Uints z) const {
        const Floats below = mix(wave(x.low + y.low + z), wave(x.high + y.low + z), x.weight);
        const Floats above = mix(wave(x.low + y.high + z), wave(x.high + y.high + z), x.weight);
        return mix(below, above, y.weight) * broadcast(4);
    }

    uint32_t seed_;
    uint32_t clock_;
};

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
