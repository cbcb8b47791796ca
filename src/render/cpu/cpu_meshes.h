#pragma once

#include "raster/cpu_gbuffer.h"
#include "raster/mesh/prop_shadow.h"
#include "render/world/world_scene.h"

namespace plume {

/// Adds mesh particles to the world's G-buffer, with their shadows on it. From there on they are solids like any other:
/// they hide splats and volumes, and take firelight, smoke's shadows and depth of field. raster/mesh/ finds what each
/// of four samples in a pixel shows, and shaders/mesh.glsl lights it.
class CpuMeshes {
public:
    explicit CpuMeshes(const World& world) : sun_(world.lights.sun), prop_shadow_(world) {}

    /// `scene` is posed as in `gbuffer`, which must have all its layers but those of glass.
    void draw(const WorldFrame& frame, const WorldScene& scene, CpuGBuffer& gbuffer);

private:
    Sun sun_;
    PropShadow prop_shadow_;
    LargeArray<float> shadow_map_;
};

}  // namespace plume
