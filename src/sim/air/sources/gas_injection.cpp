#include "sim/air/sources/gas_injection.h"

#include <algorithm>
#include <cmath>

#include "sim/air/sources/source_noise.h"

#define HWY_TARGET_INCLUDE "sim/air/sources/gas_injection.cpp"
#include "core/simd/lanes-inl.h"
// Only after lanes-inl.h.
#include "core/simd/noise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Modulates fuel and smoke by noise, and raises one brick's voxels to them.
class GasWriter {
public:
    GasWriter(const air::GasNoise& noise, air::GasGrid& gas, size_t brick)
        : noise_(noise.seed, noise.phase),
          amount_(noise.amount),
          fuel_mean_(1 - std::min(noise.amount, 1.0F) * static_cast<float>(1 - air::source_noise::fuel_mean)) {
        for (int channel = 0; channel < gas.channels(); ++channel)
            channels_[channel] = gas.brick(brick, channel).data();
    }

    /// Already times the source's `noise`.
    HWY_INLINE Floats noise_at(const Column3& points, size_t row) const {
        return amount_ > 0 ? noise_.fractal_at(load(points, row)) * broadcast(amount_) : broadcast(0);
    }

    HWY_INLINE void raise(size_t row, Floats fuel, Floats smoke, const Floats3& albedo, Floats noise) const {
        constexpr auto fuel_gain = static_cast<float>(air::source_noise::fuel_gain);
        constexpr auto smoke_gain = static_cast<float>(air::source_noise::smoke_gain);
        if (channels_[VolumeChannel::flame] != nullptr)
            raise_channel(VolumeChannel::flame, row, fuel * clamp(polynomial(noise, fuel_mean_, fuel_gain), 0, 1));
        const Floats added =
            raise_channel(VolumeChannel::density, row, smoke * clamp(polynomial(noise, 1.0F, smoke_gain), 0, 2));
        if (channels_[VolumeChannel::blue] == nullptr) return;
        add(VolumeChannel::red, row, added * albedo.x);
        add(VolumeChannel::green, row, added * albedo.y);
        add(VolumeChannel::blue, row, added * albedo.z);
    }

private:
    /// Returns the increase. Equal values are left alone, since instruction sets differ on the maximum of 0 and -0.
    HWY_INLINE Floats raise_channel(int channel, size_t row, Floats value) const {
        const Floats before = hn::Load(float_tag, channels_[channel] + row);
        const Floats after = hn::IfThenElse(value > before, value, before);
        hn::Store(after, float_tag, channels_[channel] + row);
        return after - before;
    }
    HWY_INLINE void add(int channel, size_t row, Floats value) const {
        float* const target = channels_[channel] + row;
        const Floats before = hn::Load(float_tag, target);
        hn::Store(hn::IfThenElse(value > broadcast(0), before + value, before), float_tag, target);
    }

    AnimatedNoise noise_;
    float amount_;
    float fuel_mean_;
    std::array<float*, VolumeChannel::blue + 1> channels_{};
};

void hold_shape_gas(const air::ShapeGas& held, const Brick& distances, const air::GasNoise& noise,
                    const Column3& noise_points, air::GasGrid& gas, size_t brick) {
    const GasWriter writer(noise, gas, brick);
    const Floats voxels_per_metre = broadcast(static_cast<float>(1 / gas.voxel_size));
    const Floats roughness = broadcast(held.roughness) * voxels_per_metre;
    const Floats displacement = roughness * broadcast(noise.amount > 0 ? 1 / noise.amount : 0);
    for (size_t row = 0; row < brick_voxels; row += lanes) {
        const Floats depth = broadcast(0.5F) - hn::Load(float_tag, distances.data() + row) * voxels_per_metre;
        const Mask is_in_reach = depth + roughness > broadcast(0);
        if (hn::AllFalse(float_tag, is_in_reach)) continue;
        const Floats value = writer.noise_at(noise_points, row);
        const Floats coverage = hn::IfThenElseZero(is_in_reach, clamp(depth + displacement * value, 0, 1));
        writer.raise(row, broadcast(held.fuel) * coverage, broadcast(held.smoke) * coverage, broadcast3(held.albedo),
                     value);
    }
}

void hold_voxel_gas(const air::VoxelGas& held, const air::GasNoise& noise, const Column3& noise_points,
                    air::GasGrid& gas, size_t brick) {
    const GasWriter writer(noise, gas, brick);
    for (size_t row = 0; row < brick_voxels; row += lanes) {
        const Floats fuel = load(held.fuel, row);
        const Floats smoke = load(held.smoke, row);
        if (hn::AllFalse(float_tag, fuel + smoke > broadcast(0))) continue;
        writer.raise(row, fuel, smoke, load(held.albedo, row), writer.noise_at(noise_points, row));
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
HWY_EXPORT(hold_shape_gas);
HWY_EXPORT(hold_voxel_gas);
}  // namespace plume

namespace plume::air {

GasNoise::GasNoise(double noise, double source_width, double voxel_size, uint32_t noise_seed, double time)
    : amount(static_cast<float>(noise)),
      feature_size(
          std::max(source_width / source_noise::features_per_width, source_noise::min_feature_voxels * voxel_size)),
      seed(noise_seed),
      phase(time * source_noise::changes_per_second / std::sqrt(source_width)) {}

void hold_gas(const ShapeGas& held, const Brick& distance, const GasNoise& noise, const Column3& noise_points,
              GasGrid& gas, size_t brick) {
    HWY_DYNAMIC_DISPATCH(hold_shape_gas)(held, distance, noise, noise_points, gas, brick);
}

void hold_gas(const VoxelGas& held, const GasNoise& noise, const Column3& noise_points, GasGrid& gas, size_t brick) {
    HWY_DYNAMIC_DISPATCH(hold_voxel_gas)(held, noise, noise_points, gas, brick);
}

}  // namespace plume::air
#endif
