#pragma once

#include "geometry/volume/volume.h"
#include "splat/light/fire_light.h"
#include "splat/volume/light/brick_buffer.h"

namespace plume {

/// The light of one volume's fire. Nearby smoke gets it as a glow that is swept from every burning cell. Distant smoke,
/// the world and particles get it from a few sphere lights.
class VolumeFire {
public:
    /// `escape` is from `sweep_escape`. The light is divided among `light_count` spheres. A fire that is nowhere as
    /// bright as `min_radiance` gives none.
    void gather(const Volume& volume, BrickChannel extinction, BrickChannel escape, size_t light_count,
                double min_radiance);
    void clear() { *this = {}; }
    /// Frees all but the lights.
    void release_glow() {
        extinction_ = {};
        source_ = {};
        glow_ = {};
    }

    /// The light that leaves the smoke. Empty if nothing glows.
    std::span<const SphereLight> lights() const { return lights_; }
    /// The fire's mean colour, with channels that sum to 1.
    const glm::vec3& color() const { return color_; }

    /// What the glow is swept from, at half resolution: each cell's extinction and radiance, and the greatest of those.
    const BrickBuffer& extinction() const { return extinction_; }
    const BrickBuffer& source() const { return source_; }
    float peak_radiance() const { return peak_radiance_; }
    GlowSweep glow(const Volume& volume) const;

    /// The two halves of the glow. After `gather` they may run at once.
    void sweep(const Volume& volume, bool is_from_above);
    /// The sum of red, green and blue in the mean radiance at the corners of a brick's half-resolution cells.
    static constexpr int corner_side = half_side + 1;
    using Corners = std::array<float, corner_side * corner_side * corner_side>;
    Corners glow_at_corners(const SparseGrid& grid, size_t brick) const;

    /// A brick's cells with a halo of one, and room for SIMD loads past the end.
    static constexpr int halo_side = half_side + 2;
    using HaloCells = std::array<float, halo_side * halo_side * halo_side + 2 * max_lanes>;

private:
    std::vector<SphereLight> lights_;
    glm::vec3 color_{0.0F};
    float peak_radiance_ = 0;
    // At half resolution.
    BrickBuffer extinction_, source_;
    std::array<BrickBuffer, 2> glow_;
};

/// Divides many small lights among `count` that lie along their principal axis. The result is continuous in the
/// lights, so it does not flicker; for a round fire they coincide.
std::vector<SphereLight> split_lights(std::span<const SphereLight> sphere_lights, size_t count);

}  // namespace plume
