#pragma once

#include "render/world/world_geometry.h"

namespace plume {

class SnowCover;

/// The meshes and height map of a snow cover's `SnowGeometry`, rebuilt when the depths change.
class SnowBuffers {
public:
    explicit SnowBuffers(double dusting);

    /// Null means no snow. Returns whether what is drawn has changed.
    bool update(const SnowCover* cover);

    const WorldGeometry::DrawBatch& blanket() const { return blanket_; }
    const WorldGeometry::DrawBatch& caps() const { return caps_; }
    /// In metres.
    double max_depth() const { return max_depth_; }
    /// The uniforms of shaders/snow.glsl.
    gl::Uniforms uniforms() const;

private:
    void clear();

    double dusting_;
    std::vector<int64_t> depths_;  ///< The cover's depths at the last update; empty for no cover.
    WorldGeometry::DrawBatch blanket_, caps_;
    gl::Texture height_map_;
    gl::Uniforms map_uniforms_;
    double outside_coverage_ = 0;  ///< How white the ground outside the map is, from 0 to 1.
    double max_depth_ = 0;
};

}  // namespace plume
