#include "job/analysis/volume_memory.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "geometry/volume/volume_sequence.h"
#include "scene/check/face_counts.h"
#include "scene/check/volumes.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "sim/air/environment.h"
#include "sim/air/grid/grid_layout.h"
#include "sim/air/volume/combustion_model.h"
#include "sim/simulation.h"

namespace plume {
namespace {

// For each voxel of a stored brick, measured with scripts/measure-memory.
constexpr double simulated_bytes_per_channel = 5;
constexpr double snapshot_bytes_per_channel = 3;
constexpr double drawn_smoke_bytes = 27;
constexpr double drawn_fire_bytes = 8;

constexpr double trial_cells = 15'000;
constexpr double max_gas_trial_steps = 1500;
constexpr double max_gas_trial_faces = 200'000;
constexpr double max_trial_source_particles = 20'000;

double drawn_bytes(double bricks, int channels) {
    return bricks * brick_voxels * (drawn_smoke_bytes + (channels > VolumeChannel::flame ? drawn_fire_bytes : 0));
}

/// The bricks of one box of gas, at its full resolution.
struct GasBox {
    size_t force;
    Vec3 origin;
    double brick_size;
    glm::ivec3 bricks;

    GasBox(size_t force_index, const Air& air) : force(force_index) {
        const Vec3 cells = air::GridLayout::resolution_for(air.size, air.cell);
        const auto subdivide = static_cast<double>(air.volume->subdivide);
        origin = air.center - 0.5 * air.cell * cells;
        brick_size = brick_side * air.cell / subdivide;
        bricks = glm::ceil(cells * subdivide / double{brick_side});
    }

    double brick_count() const { return static_cast<double>(bricks.x) * bricks.y * bricks.z; }

    /// How many of them the gas of a coarser volume reaches into.
    double bricks_covering(const Volume& coarse) const {
        const SparseGrid& grid = *coarse.voxels;
        const double reach = (0.5 * coarse.voxel_to_world[0].x + brick_size / brick_side) / brick_size;
        std::vector<bool> is_covered(static_cast<size_t>(brick_count()));
        for (size_t index = 0; index < grid.brick_count(); ++index) {
            for (int offset = 0; offset < brick_voxels; ++offset) {
                const bool is_hot = coarse.has_fire() && grid.brick(index, VolumeChannel::temperature)[offset] > 0;
                if (!is_hot && grid.brick(index, VolumeChannel::density)[offset] <= 0) continue;
                const glm::ivec3 voxel = grid.brick_coord(index) * brick_side + Brick::voxel_at(offset);
                const Vec3 center = (Vec3(coarse.voxel_to_world * glm::dvec4(voxel, 1)) - origin) / brick_size;
                const glm::ivec3 low = glm::max(glm::ivec3(center - reach), 0);
                const glm::ivec3 high = glm::min(glm::ivec3(center + reach), bricks - 1);
                for (int z = low.z; z <= high.z; ++z) {
                    for (int y = low.y; y <= high.y; ++y) {
                        for (int x = low.x; x <= high.x; ++x)
                            is_covered[x + bricks.x * (y + static_cast<size_t>(bricks.y) * z)] = true;
                    }
                }
            }
        }
        return static_cast<double>(std::count(is_covered.begin(), is_covered.end(), true));
    }
};

/// Coarsens the gas, and removes the air and the particles that do not feed it.
SimulationSetup trial_setup(SimulationSetup setup) {
    std::erase_if(setup.forces, [](const Force& force) { return air::as_air(force) && !air::has_volume(force); });
    std::set<std::string> feeding;
    for (Force& force : setup.forces) {
        auto* air = std::get_if<Air>(&force.kind);
        if (air == nullptr) continue;
        air->cell = std::max(air->cell, std::cbrt(air->size.x * air->size.y * air->size.z / trial_cells));
        air->volume->subdivide = std::min<int64_t>(air->volume->subdivide, 2);
        for (const AirSource& source : air->sources) {
            const auto emitter = std::ranges::find(setup.emitters, source.particles, &Emitter::name);
            if (emitter == setup.emitters.end()) continue;
            feeding.insert(emitter->name);
            for (const Emitter* ancestor : setup.ancestors_of(*emitter)) feeding.insert(ancestor->name);
        }
    }
    std::erase_if(setup.emitters, [&](const Emitter& emitter) { return !feeding.contains(emitter.name); });
    setup.snow.reset();
    return setup;
}

/// The most bricks that each box holds. Empty if finding out would take long.
std::vector<double> peak_bricks_by_trial(const Scene& scene, const SimulationSetup& full, std::span<const GasBox> boxes,
                                         double end_time) {
    constexpr int samples = 12;
    const SimulationSetup setup = trial_setup(full);
    const auto is_large = [&](const Emitter& emitter) {
        const bool is_unpredictable = emitter.parent && emitter.parent->on == SpawnTrigger::collision;
        return is_unpredictable || peak_particles(setup, emitter, end_time) > max_trial_source_particles;
    };
    if ((setup.warmup + end_time) * setup.steps_per_second > max_gas_trial_steps ||
        count_faces(scene).collision > max_gas_trial_faces || std::ranges::any_of(setup.emitters, is_large))
        return {};
    std::vector<double> peaks(boxes.size());
    Simulation simulation(setup);
    for (int sample = 1; sample <= samples; ++sample) {
        simulation.advance_to((setup.warmup + end_time) * sample / samples - setup.warmup);
        const std::vector<Volume> volumes = simulation.volumes();
        const size_t volumes_per_box = volumes.size() / boxes.size();  // two while a loop cross-fades
        for (size_t box = 0; box < boxes.size(); ++box)
            peaks[box] = std::max(peaks[box], boxes[box].bricks_covering(volumes[box * volumes_per_box]));
    }
    return peaks;
}

}  // namespace

VolumeMemory volume_memory(const Scene& scene, double end_time, GasExtent extent) {
    VolumeMemory memory;
    double largest_bytes = 0;
    const auto add = [&](std::string path, double to_simulate, double to_render) {
        memory.to_simulate += to_simulate;
        memory.to_render += to_render;
        if (to_simulate + to_render <= largest_bytes) return;
        largest_bytes = to_simulate + to_render;
        memory.largest = std::move(path);
    };

    std::set<const VolumeSummary*> loaded;
    for (size_t index = 0; index < scene.world.props.size(); ++index) {
        const VolumeProp* prop = scene.world.props[index].volume();
        if (prop == nullptr) continue;
        const VolumeSummary& files = prop->summary();
        const size_t held = loaded.insert(&files).second ? files.max_voxel_bytes + files.max_velocity_bytes : 0;
        add(index_path("world.props", index) + ".file", static_cast<double>(held),
            drawn_bytes(static_cast<double>(files.max_bricks), files.max_channels));
    }
    if (extent == GasExtent::none || !has_simulated_volume(scene)) return memory;

    const SimulationSetup setup = to_simulation_setup(scene);
    std::vector<GasBox> boxes;
    for (size_t index = 0; index < setup.forces.size(); ++index) {
        if (air::has_volume(setup.forces[index])) boxes.emplace_back(index, *air::as_air(setup.forces[index]));
    }
    const std::vector<double> peaks =
        extent == GasExtent::by_trial ? peak_bricks_by_trial(scene, setup, boxes, end_time) : std::vector<double>();
    memory.is_bound = peaks.empty();
    for (size_t box = 0; box < boxes.size(); ++box) {
        const int channels = air::CombustionModel(*air::as_air(setup.forces[boxes[box].force])).channels;
        const double bricks = peaks.empty() ? boxes[box].brick_count() : peaks[box];
        const double values = bricks * brick_voxels * channels;
        add(index_path("forces", boxes[box].force) + ".cell", values * simulated_bytes_per_channel,
            values * snapshot_bytes_per_channel + drawn_bytes(bricks, channels));
    }
    return memory;
}

}  // namespace plume
