#pragma once

#include <numbers>

#include "geometry/triangle_mesh.h"
#include "sim/air/air_simulation.h"
#include "sim/air/environment.h"
#include "sim/air/sources/gas_sources.h"
#include "sim/air/support.h"
#include "sim/step/stepper.h"

namespace plume::air {

inline constexpr double test_cell = 0.05;

inline SimulationSetup box_with(const AirSource& source, std::vector<Collider> colliders = {}) {
    const Air air{.size = Vec3(2.1), .cell = test_cell, .sources = {source}, .volume = VolumeSettings()};
    return {.forces = {{.kind = air, .name = "air"}}, .colliders = std::move(colliders)};
}

/// A source that holds a smoke of exactly 1, so that the sum of the smoke is its volume.
inline AirSource even_smoke(const Shape& shape) {
    return {.shape = shape, .smoke = 1, .noise = 0};
}

inline Value keyed_in_time(const std::vector<CurveKey>& keys, Interpolation interpolation = Interpolation::linear) {
    return curve_over(CurveInput::time, keys, interpolation);
}

/// Assigns a `Value` to one of its subtypes.
inline void set_value(Value& field, const Value& value) {
    field = value;
}

/// The corners are 1 from the origin, and the faces are wound both ways.
inline MeshFile octahedron_file() {
    TriangleMesh mesh{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}, {}};
    for (uint32_t face = 0; face < 8; ++face)
        mesh.triangles.push_back({face & 1, 2 + (face >> 1 & 1), 4 + (face >> 2)});
    return {"octahedron.obj", std::make_shared<TriangleMesh>(mesh)};
}

/// The sources of a setup's first force, and gas that only they change.
struct SourceFixture {
    SimulationSetup setup;
    const Air& air = *as_air(setup.forces[0]);
    GridLayout cells{box_of(air), air.cell};
    SourceContext context{setup, air, cells};
    GasSources sources{context, air, cells, RandomKey(1), glm::vec3(0.5F)};
    GasGrid gas;

    explicit SourceFixture(SimulationSetup settings, int subdivide = 2, int channels = 6)
        : setup(std::move(settings)), gas(cells, subdivide, channels) {}

    SourceFixture& inject(double time = 0, double seconds = 1.0 / 60) {
        sources.inject(time, seconds, gas);
        return *this;
    }

    /// Calls `visit(voxel, value)` for each voxel in which the channel is not 0.
    template <class Visit>
    void for_each_voxel(int channel, const Visit& visit) const {
        for (size_t brick = 0; brick < gas.brick_count(); ++brick) {
            for (int offset = 0; offset < brick_voxels; ++offset) {
                const float value = gas.brick(brick, channel)[offset];
                if (value != 0) visit(gas.brick_coord(brick) * brick_side + Brick::voxel_at(offset), value);
            }
        }
    }

    /// The integral of a channel over the cells whose centres satisfy `predicate`.
    template <class Predicate>
    double amount_where(const Predicate& predicate, int channel = VolumeChannel::density) const {
        double sum = 0;
        for_each_voxel(channel, [&](const glm::ivec3& voxel, float value) {
            if (predicate(cells.to_world(voxel / gas.subdivide))) sum += value;
        });
        return sum * std::pow(gas.voxel_size, 3);
    }
    double amount(int channel = VolumeChannel::density) const {
        return amount_where([](const Vec3& /*center*/) { return true; }, channel);
    }
    float at(const Vec3& position, int channel = VolumeChannel::density) const {
        return gas.sample(gas.to_voxels(position), channel);
    }
};

}  // namespace plume::air
