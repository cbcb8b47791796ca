#pragma once

#include "raster/cpu_gbuffer.h"
#include "raster/mesh/mesh_shading.h"

namespace plume {

/// Adds mesh particles to the world's G-buffer, with their shadows on it. From there on they are solids like any other:
/// they hide splats and volumes, and take firelight, smoke's shadows and depth of field. Start here; mesh_rasterizer.h
/// finds what each of four samples in a pixel shows, and mesh_shading.h lights it.
class MeshLayer {
public:
    explicit MeshLayer(const RenderScene& scene) : shading_(scene) {}

    /// `gbuffer` must have its `sun_light`.
    void draw(std::span<const MeshInstance> instances, const View& view, double time, CpuGBuffer& gbuffer);

private:
    MeshShading shading_;
};

}  // namespace plume
