#pragma once

#include <cmath>
#include <vector>

#include "sim/air/environment.h"
#include "sim/air/solver/fluid_solver.h"
#include "sim/air/velocity_sampler.h"
#include "sim/collide/collider.h"

namespace plume::air {

/// A box of air with any colliders, static or moving.
struct SolverFixture {
    std::vector<WallTriangle> walls;
    MacGrid grid;
    MovingWalls moving_walls;
    FluidSolver solver;
    double time = 0;

    SolverFixture(const Air& air, const std::vector<const Collider*>& colliders, CarriedMedium* medium)
        : walls(wall_triangles(those_of(colliders, true), box_of(air))),
          grid({box_of(air), air.cell}, walls),
          moving_walls(grid, those_of(colliders, false)),
          solver(air, grid, medium, &moving_walls) {}
    explicit SolverFixture(const Air& air, const Collider* collider = nullptr)
        : SolverFixture(air, {collider}, nullptr) {}

    static std::vector<const Collider*> those_of(std::vector<const Collider*> colliders, bool is_static) {
        std::erase_if(colliders,
                      [&](const Collider* one) { return one == nullptr || one->motion.is_static() != is_static; });
        return colliders;
    }

    void run(int steps, const Vec3& wind = Vec3(0.0), double seconds = 1.0 / 60) {
        for (int step = 0; step < steps; ++step, time += seconds) solver.advance(time, seconds, wind);
    }

    /// The flow in m³/s through the lower faces along `axis` of the cells whose centres satisfy `predicate`.
    template <class Predicate>
    double flux(int axis, const Predicate& predicate) const {
        double sum = 0;
        grid.for_each_cell([&](const CellCoord& cell, size_t index) {
            if (predicate(grid.to_world(cell))) sum += solver.velocity()[axis][index];
        });
        return sum * grid.cell_size() * grid.cell_size();
    }

    /// NaN if any velocity is NaN.
    template <class Predicate>
    double max_speed(const Predicate& predicate) const {
        double maximum = 0;
        grid.for_each_cell([&](const CellCoord& cell, size_t index) {
            for (const ScalarField& component : solver.velocity()) {
                const double speed = std::abs(component[index]);
                if (predicate(grid.to_world(cell)) && (speed > maximum || std::isnan(speed))) maximum = speed;
            }
        });
        return maximum;
    }

    std::vector<Vec3> sample(const std::vector<Vec3>& points, const Vec3& wind = Vec3(0.0)) const {
        VelocitySampler sampler(grid, walls, grid.bounds().padded(-0.3));
        sampler.update(solver.velocity(), wind, &solver.region(), moving_walls.bodies());
        Column3 positions;
        Column3 velocities;
        for (size_t row = 0; row < points.size(); ++row) positions.set(row, points[row]);
        sampler.sample(positions, Column(), points.size(), velocities);
        std::vector<Vec3> samples;
        for (size_t row = 0; row < points.size(); ++row) samples.push_back(velocities.at(row) + wind);
        return samples;
    }
};

inline bool anywhere(const Vec3& /*point*/) {
    return true;
}

inline double rms_divergence(const MacGrid& grid, const VectorField& velocity) {
    double sum = 0;
    double count = 0;
    grid.for_each_cell([&](const CellCoord& /*cell*/, size_t index) {
        double net = 0;
        for (int axis = 0; axis < 3; ++axis) net += velocity[axis][index + grid.stride(axis)] - velocity[axis][index];
        sum += net * net;
        count += 1;
    });
    return std::sqrt(sum / count);
}

}  // namespace plume::air
