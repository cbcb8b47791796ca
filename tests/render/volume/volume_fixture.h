#pragma once

/// Test helpers that draw volumes made in code, with lighting that the test sets, through either back end.

#include <functional>
#include <glm/gtc/matrix_transform.hpp>

#include "raster/volume/volume_frame.h"
#include "render/backends/backend.h"
#include "render/render_helpers.h"
#include "splat/splat_builder.h"

namespace plume {

struct TestGas {
    double density = 0;
    double temperature = 0;
    double flame = 0;
    Vec3 scattered{0.0};
};

/// A box of voxels, `voxel_size` metres apart, round the origin. `gas_at` takes metres.
inline LitVolume make_volume(const glm::ivec3& resolution, double voxel_size,
                             const std::function<TestGas(const Vec3&)>& gas_at) {
    auto voxels = std::make_shared<SparseGrid>(resolution, 3);
    LitVolume lit{{voxels, glm::translate(glm::scale(glm::dmat4(1), Vec3(voxel_size)), 0.5 - 0.5 * Vec3(resolution))},
                  SparseGrid(resolution, 3)};
    const glm::ivec3 bricks = voxels->brick_resolution();
    for (int index = 0; index < bricks.x * bricks.y * bricks.z; ++index) {
        const glm::ivec3 coord(index % bricks.x, index / bricks.x % bricks.y, index / bricks.x / bricks.y);
        voxels->find_or_add(coord);
        lit.scattered.find_or_add(coord);
        for (int offset = 0; offset < brick_voxels; ++offset) {
            const glm::ivec3 voxel = coord * brick_side + Brick::voxel_at(offset);
            const TestGas gas = gas_at(lit.volume.voxel_to_world * glm::dvec4(voxel, 1));
            const double inside = glm::all(glm::lessThan(voxel, resolution)) ? 1 : 0;
            const glm::vec3 channels(Vec3(gas.density, gas.temperature, gas.flame) * inside);
            for (int channel = 0; channel < 3; ++channel) {
                voxels->brick(index, channel)[offset] = channels[channel];
                lit.scattered.brick(index, channel)[offset] = static_cast<float>(gas.scattered[channel]);
            }
        }
    }
    return lit;
}

/// 48 × 32 metres across and 20 deep, in voxels of 1 m.
inline LitVolume make_slab(const TestGas& gas) {
    return make_volume({48, 32, 20}, 1, [&](const Vec3&) { return gas; });
}

inline LitVolume transformed(LitVolume lit, const glm::dmat4& transform) {
    lit.volume.voxel_to_world = transform * lit.volume.voxel_to_world;
    return lit;
}

inline LitVolume moving(LitVolume lit, const Vec3& velocity) {
    auto grid = std::make_shared<SparseGrid>(lit.volume.voxels->with_same_bricks(3));
    for (size_t index = 0; index < grid->brick_count(); ++index) {
        for (int axis = 0; axis < 3; ++axis) grid->brick(index, axis).fill(static_cast<float>(velocity[axis]));
    }
    lit.volume.velocity = grid;
    lit.volume.velocity_to_world = lit.volume.voxel_to_world;
    return lit;
}

struct VolumeImage : Frame {
    /// Linear and premultiplied.
    glm::dvec4 at(int x, int y) const { return linear.pixels.at(static_cast<size_t>(y) * linear.size.width + x); }
};

/// Needs a current GL context. The scene's particles must not all be additive, or they are not sorted.
inline VolumeImage draw_volumes(const Scene& scene, const std::vector<LitVolume>& volumes, RasterizerKind rasterizer,
                                double time = 0) {
    const RenderScene render_scene = to_render_scene(scene);
    Simulation simulation(to_simulation_setup(scene));
    simulation.advance_to(time);
    SplatBuilder builder(render_scene);
    if (rasterizer == RasterizerKind::gl) builder.build_for_device();
    builder.build(simulation, time);
    VolumeFrame frame;
    frame.prepare(volumes, builder.constants());
    constexpr PixelFormats formats{.srgb8 = true, .linear = true};
    const ShaderStage stage = rasterizer == RasterizerKind::gl ? ShaderStage::compute : ShaderStage::fragment;
    const auto backend = rasterizer == RasterizerKind::cpu
                             ? make_cpu_backend(render_scene, builder.atlas(), formats)
                             : make_gl_backend(render_scene, builder.atlas(), formats, stage);
    RenderTimings timings;
    const DynamicLighting lighting = builder.dynamic_lighting();
    backend->begin(builder.splats(), frame, lighting);
    backend->draw_world({lighting, builder.constants(), time});
    backend->draw({builder.splats(), frame, lighting, time, 0}, timings);
    VolumeImage image;
    backend->read(image);
    return image;
}

}  // namespace plume
