#pragma once

#include <array>
#include <atomic>
#include <span>

#include "splat/appearance.h"
#include "stage/framing.h"

namespace plume {

/// A point light with a radius. At a distance d it gives `intensity` / (d² + `radius`²).
struct SphereLight {
    Vec3 position{0.0};
    Vec3 intensity{0.0};
    double radius = 1;
};

/// A volume that burns alone is split into this many lights.
inline constexpr size_t lights_per_volume = 3;

/// The weight of a light when lights are merged or split.
inline double channel_sum(const Vec3& rgb) {
    return rgb.r + rgb.g + rgb.b;
}

/// One light with the total intensity of all, and their intensity-weighted centre and RMS spread.
SphereLight merge_lights(std::span<const SphereLight> sphere_lights);

/// Groups positions into clusters that reach less than `spacing` from their seeds, and returns the cluster of each.
std::vector<size_t> cluster_positions(std::span<const Vec3> positions, double spacing);

/// Reduces an emitter's emissive particles to one `SphereLight`. The sums are in fixed point, so their order does not
/// matter.
class FireLightAccumulator {
public:
    /// `framing` has the emitter as its subject. `mean_alpha` is that of the texture.
    FireLightAccumulator(const Look& look, double detail, double mean_alpha, Framing framing);

    /// Resets the sums for a new frame.
    void begin(double time);
    /// Safe to call from many threads.
    void add(const Block& block, const Appearance::Attributes& attributes, const Column3& radiance);
    SphereLight result() const;

    /// Red, green and blue power; total power times x, y, z and the squared distance; and the area.
    using Sums = std::array<int64_t, 8>;
    /// Scales that bring each particle's terms within the range of the fixed-point sums.
    struct Units {
        Vec3 origin;
        double length;
        double area;
        double radiance;
    };

private:
    Framing framing_;
    Units units_;
    double mean_alpha_;
    bool self_occludes_;
    std::array<std::atomic<int64_t>, std::tuple_size_v<Sums>> sums_{};
};

}  // namespace plume
