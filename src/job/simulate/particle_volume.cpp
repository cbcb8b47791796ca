#include "job/simulate/particle_volume.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "job/appearances.h"
#include "scene/scene.h"
#include "sim/simulation.h"
#include "splat/volume/emission.h"

namespace plume {
namespace {

constexpr double max_voxels_across = 256;
constexpr int max_kernel_radius = 12;  ///< In voxels. A larger particle is deposited smaller and denser.

struct Deposit {
    Vec3 position;
    glm::vec3 velocity;
    float size;
    float cross_section;  ///< Its area times its alpha, in m².
    float temperature;    ///< In kelvin above the surroundings.
};

/// In order, so that the sums do not depend on the threads.
void for_each_deposit(const Simulation& simulation, const Scene& scene,
                      const std::function<void(const Deposit&)>& visitor) {
    const std::vector<Appearance> appearances = appearances_of(scene);
    Appearance::Attributes attributes;
    Column kelvin;
    simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
        if (std::holds_alternative<Invisible>(scene.emitters[chunk.emitter].look.draw)) return;
        appearances[chunk.emitter].evaluate_coverage(chunk.batch, attributes);
        appearances[chunk.emitter].evaluate_temperature(chunk.batch, kelvin);
        const Block& block = chunk.batch.block;
        for (size_t row = 0; row < block.count; ++row) {
            const float size = attributes.size[row];
            const float cross_section = std::numbers::pi_v<float> / 4 * size * size * attributes.alpha[row];
            if (!(cross_section > 0)) continue;
            visitor({{block.position[0][row], block.position[1][row], block.position[2][row]},
                     {block.velocity[0][row], block.velocity[1][row], block.velocity[2][row]},
                     size,
                     cross_section,
                     std::max(kelvin[row] - ambient_kelvin, 0.0F)});
        }
    });
}

/// A tent filter along one axis, whose weights add up to 1.
struct Tent {
    int first;
    int last;
    std::array<float, 2 * max_kernel_radius + 1> weights{};

    Tent(double center, double radius)
        : first(static_cast<int>(std::floor(center - radius)) + 1),
          last(static_cast<int>(std::ceil(center + radius)) - 1) {
        float sum = 0;
        for (int voxel = first; voxel <= last; ++voxel)
            sum += weights[voxel - first] = static_cast<float>(radius - std::abs(voxel - center));
        for (float& weight : weights) weight /= sum;
    }
};

/// Adds the density, and the temperature and velocity premultiplied by it. The two grids keep the same bricks.
void add_deposit(const Deposit& deposit, const Vec3& center, double voxel_size, SparseGrid& voxels,
                 SparseGrid& velocity) {
    const double radius = std::clamp<double>(0.5 * deposit.size / voxel_size, 1, max_kernel_radius);
    const Tent x(center.x, radius);
    const Tent y(center.y, radius);
    const Tent z(center.z, radius);
    const auto total = static_cast<float>(deposit.cross_section / (voxel_size * voxel_size * voxel_size));
    for (glm::ivec3 voxel(0, 0, z.first); voxel.z <= z.last; ++voxel.z) {
        for (voxel.y = y.first; voxel.y <= y.last; ++voxel.y) {
            const float in_row = total * z.weights[voxel.z - z.first] * y.weights[voxel.y - y.first];
            int32_t index = 0;
            for (voxel.x = x.first; voxel.x <= x.last; ++voxel.x) {
                if (voxel.x == x.first || voxel.x % brick_side == 0) {
                    index = voxels.find_or_add(voxel / brick_side);
                    velocity.find_or_add(voxel / brick_side);
                }
                const float density = in_row * x.weights[voxel.x - x.first];
                const int offset = Brick::offset_of(voxel);
                voxels.brick(index, VolumeChannel::density)[offset] += density;
                voxels.brick(index, VolumeChannel::temperature)[offset] += density * deposit.temperature;
                for (int axis = 0; axis < 3; ++axis)
                    velocity.brick(index, axis)[offset] += density * deposit.velocity[axis];
            }
        }
    }
}

void divide_by_density(const Brick& density, Brick& values) {
    for (int voxel = 0; voxel < brick_voxels; ++voxel)
        values[voxel] = density[voxel] > 0 ? values[voxel] / density[voxel] : 0;
}

}  // namespace

Volume deposit_particles(const Simulation& simulation, const Scene& scene) {
    constexpr double voxels_across_particle = 4;
    constexpr double min_voxel_size = 1e-5;
    Bounds bounds;
    double size_sum = 0;
    double weight_sum = 0;
    for_each_deposit(simulation, scene, [&](const Deposit& deposit) {
        bounds.grow(deposit.position);
        size_sum += double{deposit.size} * deposit.cross_section;
        weight_sum += deposit.cross_section;
    });
    if (bounds.empty()) return {.voxels = std::make_shared<const SparseGrid>(glm::ivec3(brick_side), 1)};

    const double wanted = std::max({size_sum / weight_sum / voxels_across_particle,
                                    max_component(bounds.size()) / max_voxels_across, min_voxel_size});
    const double voxel_size = std::ldexp(1.0, std::ilogb(wanted * std::numbers::sqrt2));
    const Vec3 low = glm::floor(bounds.min / voxel_size) - double{max_kernel_radius};
    const glm::ivec3 resolution(glm::ceil(bounds.max / voxel_size) - low + (max_kernel_radius + 1.0));

    auto voxels = std::make_shared<SparseGrid>(resolution, 3);
    auto velocity = std::make_shared<SparseGrid>(resolution, 3);
    for_each_deposit(simulation, scene, [&](const Deposit& deposit) {
        add_deposit(deposit, deposit.position / voxel_size - low, voxel_size, *voxels, *velocity);
    });
    for (size_t index = 0; index < voxels->brick_count(); ++index) {
        const Brick& density = voxels->brick(index, VolumeChannel::density);
        divide_by_density(density, voxels->brick(index, VolumeChannel::temperature));
        for (int axis = 0; axis < 3; ++axis) divide_by_density(density, velocity->brick(index, axis));
    }
    const glm::dmat4 to_world = glm::translate(glm::scale(glm::dmat4(1.0), Vec3(voxel_size)), low);
    return {.voxels = voxels, .voxel_to_world = to_world, .velocity = velocity, .velocity_to_world = to_world};
}

}  // namespace plume
