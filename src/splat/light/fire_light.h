#pragma once

#include <array>
#include <atomic>
#include <span>

#include "splat/appearance.h"
#include "splat/framing.h"

namespace plume {

/// A ball of light. At a distance d it gives `intensity` / (d² + `radius`²).
struct Lamp {
    Vec3 position{0.0};
    Vec3 intensity{0.0};
    double radius = 1;
};

inline constexpr size_t most_fire_lights = 3;

/// One lamp with the summed light, the centre and the spread of all of them.
Lamp merged(std::span<const Lamp> lamps);

/// Puts places that are close together in one group, of at most `most_fire_lights`, and gives the group of each.
/// Places less than `spacing` from a group's first never start another.
std::vector<size_t> group_by_place(std::span<const Vec3> places, double spacing);

/// Sums an emitter's glowing particles into a lamp. The sums are integers, and so the same in any order.
class FireLight {
public:
    /// `framing` is that of the emitter. `fill` is the texture's mean alpha.
    FireLight(const Look& look, double detail, double fill, Framing framing);

    /// Starts a frame's sums.
    void begin(double time);
    /// From many threads at once. `light` is each particle's radiance.
    void add(const Block& block, const Appearance::Traits& traits, const Columns& light);
    Lamp lamp() const;

    /// Red, green, blue, their sum times x, y, z and the squared distance, and last the area.
    using Sums = std::array<int64_t, 8>;
    struct Units {
        Vec3 origin;
        double length;
        double area;
        double radiance;
    };

private:
    Framing framing_;
    Units units_;
    double fill_;
    bool hides_;
    std::array<std::atomic<int64_t>, std::tuple_size_v<Sums>> sums_{};
};

}  // namespace plume
