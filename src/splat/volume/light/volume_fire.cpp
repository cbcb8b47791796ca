#include "splat/volume/light/volume_fire.h"

#include <glm/matrix.hpp>
#include <numbers>

#include "core/parallel.h"

#define HWY_TARGET_INCLUDE "splat/volume/light/volume_fire.cpp"
#include "splat/volume/emission-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Sets a brick's inputs to the glow sweep, and `escaping` to the red, green and blue light that leaves the volume from
/// each voxel, per metre. Returns false, and leaves `escaping` alone, if the brick is cold.
bool emit_brick(const Volume& volume, size_t brick, const float* extinction, const float* escape,
                std::span<float> half_extinction, std::span<float> half_source, std::span<Brick> escaping) {
    const float* temperature = volume.voxels->brick(brick, VolumeChannel::temperature).data();
    const auto voxel_size = static_cast<float>(mean_voxel_size(volume.voxel_to_world));
    Brick blocking;
    Floats hottest = broadcast(0);
    for (size_t at = 0; at < brick_voxels; at += lanes) {
        // Opacity is what averages: one very dense voxel cannot block a whole cell.
        const Floats voxel_extinction = hn::Load(float_tag, extinction + at);
        hn::Store(voxel_extinction / (broadcast(1) + voxel_extinction * broadcast(voxel_size)), float_tag,
                  &blocking[at]);
        hottest = hn::Max(hottest, hn::Load(float_tag, temperature + at));
    }
    std::ranges::copy(downsample(blocking.data()), half_extinction.begin());
    std::ranges::fill(half_source, 0.F);
    if (hn::AllTrue(float_tag, hottest <= broadcast(min_glow_temperature))) return false;

    // Fire behind dark soot is left out, or the coarse cells would leak it. Through pale smoke it does shine.
    const float albedo = std::min(static_cast<float>(max_component(volume.material.albedo)), 1.F);
    const Floats hidden_weight = broadcast(albedo * albedo);
    const float step = std::numbers::sqrt3_v<float> * voxel_size;
    Brick emitted;
    for (size_t at = 0; at < brick_voxels; at += lanes) {
        const Floats3 radiance = glow_radiance(volume.material, hn::Load(float_tag, temperature + at));
        const Floats depth = hn::Load(float_tag, extinction + at) * broadcast(step);
        const Floats opacity = hn::IfThenElse(depth < broadcast(1e-3F), depth, broadcast(1) - exp(hn::Neg(depth)));
        const Floats transmittance = hn::Load(float_tag, escape + at);
        const Floats3 leaving = radiance * (opacity * transmittance * broadcast(1 / step));
        hn::Store(leaving.x, float_tag, &escaping[0][at]);
        hn::Store(leaving.y, float_tag, &escaping[1][at]);
        hn::Store(leaving.z, float_tag, &escaping[2][at]);
        const Floats weight = mix(hn::Min(transmittance * broadcast(4), broadcast(1)), broadcast(1), hidden_weight);
        hn::Store((radiance.x + radiance.y + radiance.z) * weight * hn::Load(float_tag, &blocking[at]), float_tag,
                  &emitted[at]);
    }
    const std::array emission = downsample(emitted.data());
    for (size_t cell = 0; cell < half_cells; ++cell)
        half_source[cell] = emission[cell] / (half_extinction[cell] + 1e-20F);
    return true;
}

/// Sets each of `sums` to the sum over the 2 × 2 × 2 cells from there on, divided by that of `counts`.
void average_round_corners(VolumeFire::HaloCells& sums, const VolumeFire::HaloCells& counts) {
    constexpr size_t side = VolumeFire::halo_side;
    for (size_t at = 0; at < side * side * (side - 1); at += lanes) {
        const auto box_sum = [at](const VolumeFire::HaloCells& cells) HWY_ATTR {
            const auto pair = [&](size_t offset) HWY_ATTR {
                return hn::LoadU(float_tag, &cells[at + offset]) + hn::LoadU(float_tag, &cells[at + offset + 1]);
            };
            return pair(0) + pair(side) + pair(side * side) + pair(side * side + side);
        };
        hn::StoreU(box_sum(sums) / hn::Max(box_sum(counts), broadcast(1)), float_tag, &sums[at]);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(emit_brick);
HWY_EXPORT(average_round_corners);

/// Copies what a brick sees of the glow in the neighbour that is `step` away.
void copy_to_halo(const glm::ivec3& step, const float* from_below, const float* from_above, VolumeFire::HaloCells& sums,
                  VolumeFire::HaloCells& counts) {
    constexpr int side = VolumeFire::halo_side;
    const glm::ivec3 origin = step * half_side + 1;
    const glm::ivec3 low = glm::max(-origin, 0);
    const glm::ivec3 high = glm::min(side - origin, half_side);
    for (int z = low.z; z < high.z; ++z) {
        for (int y = low.y; y < high.y; ++y) {
            const int from = low.x + half_side * (y + half_side * z);
            const int to = origin.x + low.x + side * (origin.y + y + side * (origin.z + z));
            const auto copy = [&](int x) {
                sums[to + x] = from_below[from + x] + from_above[from + x];
                counts[to + x] = 2;
            };
            copy(0);
            if (step.x != 0) continue;
            for (int x = 1; x < half_side; ++x) copy(x);
        }
    }
}

SphereLight brick_light(const Volume& volume, size_t brick, std::span<const Brick> escaping) {
    const std::array channels{downsample(escaping[0].data()), downsample(escaping[1].data()),
                              downsample(escaping[2].data())};
    Vec3 power(0.0);
    Vec3 moment(0.0);
    double second_moment = 0;
    for (int cell = 0; cell < half_cells; ++cell) {
        const Vec3 rgb(channels[0][cell], channels[1][cell], channels[2][cell]);
        const Vec3 center = half_cell_center(cell);
        power += rgb;
        moment += center * channel_sum(rgb);
        second_moment += glm::dot(center, center) * channel_sum(rgb);
    }
    if (!(channel_sum(power) > 0)) return {};
    const Vec3 mean = moment / channel_sum(power);
    const double variance = second_moment / channel_sum(power) - glm::dot(mean, mean) + 1;  // a cell's own is 1
    const double voxel_size = mean_voxel_size(volume.voxel_to_world);
    const Vec3 voxel = Vec3(volume.voxels->brick_coord(brick) * brick_side) + mean;
    // An opaque ball of radius r and radiance L has an intensity of L r².
    return {volume.voxel_to_world * glm::dvec4(voxel, 1),
            power * (8 * voxel_size * voxel_size * voxel_size / std::numbers::pi), voxel_size * std::sqrt(variance)};
}

double trace_of(const glm::dmat3& matrix) {
    return matrix[0][0] + matrix[1][1] + matrix[2][2];
}

/// Along the principal axis of a covariance, with a length of 1 / the standard deviation there for a line. It falls to
/// 0 as the second axis grows as long as the first, where the direction would be unstable.
Vec3 principal_gradient(const glm::dmat3& covariance) {
    if (!(trace_of(covariance) > 0)) return Vec3(0.0);
    glm::dmat3 power = covariance / trace_of(covariance);
    for (int squaring = 0; squaring < 8; ++squaring) power = power * power / trace_of(power * power);
    int longest = 0;
    for (const int column : {1, 2}) longest = power[column][column] > power[longest][longest] ? column : longest;
    const Vec3 axis = glm::normalize(power[longest]);
    const double variance = glm::dot(axis, covariance * axis);
    return axis * (std::max(2 - trace_of(covariance) / variance, 0.0) / std::sqrt(variance));
}

}  // namespace

std::vector<SphereLight> split_lights(std::span<const SphereLight> sphere_lights, size_t count) {
    const SphereLight whole = merge_lights(sphere_lights);
    if (!(channel_sum(whole.intensity) > 0)) return {};
    if (count == 1) return {whole};
    glm::dmat3 covariance(0.0);
    for (const SphereLight& light : sphere_lights) {
        const Vec3 offset = light.position - whole.position;
        covariance += glm::outerProduct(offset, offset) * (channel_sum(light.intensity) / channel_sum(whole.intensity));
    }
    const Vec3 gradient = principal_gradient(covariance);
    const auto last = static_cast<double>(count - 1);
    std::vector<SphereLight> parts;
    std::vector<SphereLight> shares(sphere_lights.begin(), sphere_lights.end());
    for (size_t part = 0; part < count; ++part) {
        for (size_t index = 0; index < shares.size(); ++index) {
            const double deviations = glm::dot(gradient, shares[index].position - whole.position);
            const double place = 0.5 * last * (1 + std::clamp(deviations, -1.0, 1.0));
            const double weight = std::max(1 - std::abs(place - static_cast<double>(part)), 0.0);
            shares[index].intensity = sphere_lights[index].intensity * weight;
        }
        const SphereLight merged = merge_lights(shares);
        if (channel_sum(merged.intensity) > 0) parts.push_back(merged);
    }
    return parts;
}

void VolumeFire::gather(const Volume& volume, BrickChannel extinction, BrickChannel escape, size_t light_count,
                        double min_radiance) {
    const size_t bricks = volume.voxels->brick_count();
    for (BrickBuffer* buffer : {&extinction_, &source_, glow_.data(), &glow_[1]})
        *buffer = BrickBuffer(bricks, half_cells);
    std::vector<SphereLight> brick_lights(bricks);
    std::vector<float> brick_peaks(bricks);
    parallel_for(bricks, [&](size_t brick) {
        std::array<Brick, 3> escaping;
        const auto emit = HWY_DYNAMIC_DISPATCH(emit_brick);
        if (emit(volume, brick, extinction[brick], escape[brick], {extinction_[brick], half_cells},
                 {source_[brick], half_cells}, escaping)) {
            brick_lights[brick] = brick_light(volume, brick, escaping);
            brick_peaks[brick] = *std::max_element(source_[brick], source_[brick] + half_cells);
        }
    });
    lights_ = split_lights(brick_lights, light_count);
    const Vec3 intensity = merge_lights(lights_).intensity;
    peak_radiance_ = std::ranges::max(brick_peaks);
    if (peak_radiance_ < min_radiance) return clear();
    if (!lights_.empty()) color_ = intensity / channel_sum(intensity);
}

GlowSweep VolumeFire::glow(const Volume& volume) const {
    const double albedo = std::min(max_component(volume.material.albedo), 1.0);
    return {source_.channel(), static_cast<float>(1 - 0.85 * albedo), 1.2 * merge_lights(lights_).radius};
}

void VolumeFire::sweep(const Volume& volume, bool is_from_above) {
    sweep_glow({*volume.voxels, volume.voxel_to_world, extinction_.channel()},
               Hemisphere(volume.voxel_to_world, is_from_above), glow(volume), glow_[is_from_above ? 1 : 0].channel());
}

VolumeFire::Corners VolumeFire::glow_at_corners(const SparseGrid& grid, size_t brick) const {
    // The brick's cells and one layer of its neighbours'. Each corner takes the mean of those round it that exist.
    HaloCells sums{};
    HaloCells counts{};
    for (int z = -1; z <= 1; ++z) {
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) {
                const int32_t index = grid.find(grid.brick_coord(brick) + glm::ivec3(x, y, z));
                if (index != SparseGrid::no_brick)
                    copy_to_halo({x, y, z}, glow_[0][index], glow_[1][index], sums, counts);
            }
        }
    }
    HWY_DYNAMIC_DISPATCH(average_round_corners)(sums, counts);
    Corners corners;
    for (ptrdiff_t row = 0; row < ptrdiff_t{corner_side} * corner_side; ++row) {
        const ptrdiff_t first = halo_side * (row % corner_side + halo_side * (row / corner_side));
        std::memcpy(&corners[row * corner_side], &sums[first], corner_side * sizeof(float));
    }
    return corners;
}

}  // namespace plume
#endif
