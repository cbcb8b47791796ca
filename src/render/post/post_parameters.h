#pragma once

#include "gl/program.h"
#include "stage/render_scene.h"

namespace plume {

/// The sizes of the bloom pyramid's levels, from a quarter of the frame down. The finest is only a step on the way.
std::vector<Size> bloom_level_sizes(Size frame);
/// Going up the pyramid, the weight of a level against the blurred result of the `coarser` ones.
float bloom_level_weight(size_t coarser);

/// The uniforms of shaders/post.glsl, for either back end. A format is `rgba8`, `rgba16` or `rgba32f`.
class PostParameters {
public:
    explicit PostParameters(const RenderScene& scene);

    bool has_bloom() const { return post_.bloom > 0; }
    /// Whether the world's transparency is part of the frame's.
    bool needs_world() const { return has_matte_ && has_world_; }
    gl::Uniforms features(gl::Format format) const;
    /// `frame_number` varies the dither.
    gl::Uniforms uniforms(gl::Format format, int64_t frame_number, double time) const;

    /// Null if there is none.
    std::shared_ptr<const LinearImage> plate_at(double time) const;
    /// The plate is fitted by its height, as the camera's field of view is.
    gl::Uniforms plate_placement(Size plate) const;

private:
    Size size_;
    FrameRate fps_;
    PostSettings post_;
    std::optional<Plate> plate_;
    bool has_matte_, has_world_;
    AlphaMode alpha_;
};

}  // namespace plume
