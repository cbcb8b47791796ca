#pragma once

#include "sim/air/projection.h"
#include "sim/air/sources.h"

namespace plume::air {

/// An incompressible Euler solver on a MAC grid. Each substep advects velocity and heat, applies body forces and
/// sources, then projects the velocity to be divergence-free. docs/air.md has the methods.
class Flow {
public:
    Flow(const Air& air, const Grid& grid);

    /// Advances from `time` by `seconds`, in substeps limited by the CFL condition. After `max_substeps` it stops
    /// short, so a step of any length is stable.
    void advance(double time, double seconds, const Vec3& wind);

    /// On the faces, and relative to the wind: zero in undisturbed air, and minus the wind at a wall.
    const Layers& velocity() const { return velocity_; }
    const Layer& heat() const { return cargo_.heat; }

    /// Everything that the next step depends on.
    std::vector<float> memory() const;
    /// Ignores a state saved from a grid of another resolution.
    void recall(std::span<const float> memory);

private:
    template <class Self>
    static auto lasting_layers(Self& self) {
        return std::array{&self.velocity_[0], &self.velocity_[1], &self.velocity_[2], &self.cargo_.heat,
                          &self.projection_.foretold()};
    }

    /// The maximum of |velocity + wind| along each axis.
    Vec3 fastest(const Vec3& wind);
    void substep(double middle, double seconds, const Vec3& wind, const Vec3& speeds);

    const Grid& grid_;
    double cooling_;
    double vorticity_;
    double friction_;
    std::vector<Source> sources_;
    Advection advection_;
    Projection projection_;
    Layers velocity_;
    Cargo cargo_;
    Cargo spare_;
    Layer outflow_;
    std::vector<Vec3> fastest_in_run_;
};

}  // namespace plume::air
